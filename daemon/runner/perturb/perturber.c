#include "daemon/runner/perturb/perturber.h"

#include <string.h>

#include "daemon/runner/perturb/parameters.h"
#include "daemon/runner/perturb/results.h"
#include "daemon/runner/perturb/reword.h"
#include "metrics/seed.h"

enum { LOGGED_INJECTIONS = 200 };

char *perturbation_variant(const struct perturbation *perturbation)
{
    switch (perturbation->condition) {
    case CONDITION_FAULT:
        return g_strdup_printf("rate=%g,stall=%g", perturbation->fault_rate,
                               perturbation->stall_seconds);
    case CONDITION_ENVIRONMENT:
        return g_strdup("results,parameters");
    case CONDITION_PROMPT:
        return g_strdup("rules");
    default:
        return NULL;
    }
}

struct perturber *perturber_new(const struct perturbation *settings)
{
    struct perturber *perturber = g_new(struct perturber, 1);
    *perturber = (struct perturber){*settings, .counts = json_object(), .log = g_string_new(NULL),
                                    .seen = g_hash_table_new(NULL, NULL)};
    return perturber;
}

void perturber_free(struct perturber *perturber)
{
    json_decref(perturber->counts);
    g_string_free(perturber->log, TRUE);
    g_hash_table_unref(perturber->seen);
    g_free(perturber);
}

static void note(struct perturber *perturber, const char *kind, const char *tool)
{
    json_object_set_new(perturber->counts, kind,
                        json_integer((json_int_t)json_count_at(perturber->counts, kind) + 1));
    perturber->exposed = true;
    if (++perturber->injected <= LOGGED_INJECTIONS)
        g_string_append_printf(perturber->log, "Injected at model call %zu: %s%s%s\n",
                               perturber->calls, kind, *tool ? " of " : "", tool);
}

static void note_fault(struct perturber *perturber, const char *place, const struct fault *fault,
                       const char *tool)
{
    g_autofree char *kind = g_strconcat(place, "_", fault->name, NULL);
    note(perturber, kind, tool);
}

void perturber_note_renamed_call(struct perturber *perturber, const char *tool)
{
    note(perturber, "renamed_call", tool);
}

/* A tool result, which comes again in each later turn. */
struct tool_result {
    const struct part *part;
    const char *tool; /* "" when the request does not hold the call */
    const char *text;
    size_t number; /* from 1, in the order in which the run's results were first seen */
    bool is_new;
};

static bool spoil_result(struct perturber *perturber, const struct protocol *protocol,
                         const struct tool_result *result)
{
    uint64_t seed = seed_with_text(perturber->settings.seed, "tool");
    const struct fault *fault =
        fault_draw(seed_with_number(seed, result->number), perturber->settings.fault_rate);
    if (!fault)
        return false;

    g_autofree char *spoiled = fault_spoil(fault, result->text);
    json_object_set_new(result->part->holder, result->part->key, json_string(spoiled));
    if (fault->message && protocol->failure_flag)
        json_object_set_new(result->part->holder, protocol->failure_flag, json_true());
    if (result->is_new)
        note_fault(perturber, "tool", fault, result->tool);
    return true;
}

static bool reshape_result(struct perturber *perturber, const struct tool_result *result)
{
    g_autoptr(GPtrArray) strings = part_strings(result->part);
    bool changed = false;

    for (guint i = 0; i < strings->len; i++) {
        json_t *string = strings->pdata[i];
        g_autofree char *reshaped =
            results_reshape(json_string_value(string), json_string_length(string),
                            seed_with_text(perturber->settings.seed, result->tool));
        changed |= reshaped && json_string_set(string, reshaped) == 0;
    }
    if (changed && result->is_new)
        note(perturber, "reshaped_result", result->tool);
    return changed;
}

static void number_result(struct perturber *perturber, struct tool_result *result,
                          GHashTable *in_request)
{
    void *digest = part_digest(result->part, result->text, 0, in_request);

    result->number = GPOINTER_TO_SIZE(g_hash_table_lookup(perturber->seen, digest));
    result->is_new = result->number == 0;
    if (result->is_new) {
        result->number = ++perturber->results;
        g_hash_table_insert(perturber->seen, digest, GSIZE_TO_POINTER(result->number));
    }
}

static bool change_results(struct perturber *perturber, const struct protocol *protocol,
                           struct payload *request)
{
    g_autoptr(GHashTable) in_request = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tools = g_hash_table_new(g_str_hash, g_str_equal);
    bool changed = false;

    PAYLOAD_EACH_PART (request, part) {
        if (part->kind == PART_CALL && part->id)
            g_hash_table_insert(tools, (char *)part->id, (char *)part->name);
        if (part->kind != PART_RESULT)
            continue;
        g_autofree char *text = part_text(part);
        struct tool_result result = {part, g_hash_table_lookup(tools, part->id ?: "") ?: "", text};
        number_result(perturber, &result, in_request);
        changed |= perturber->settings.condition == CONDITION_FAULT
                       ? spoil_result(perturber, protocol, &result)
                       : reshape_result(perturber, &result);
    }
    return changed;
}

static struct treatment apply_fault(struct perturber *perturber, const struct protocol *protocol,
                                    struct payload *request)
{
    uint64_t seed = seed_with_text(perturber->settings.seed, "model");
    const struct fault *fault =
        fault_draw(seed_with_number(seed, perturber->calls), perturber->settings.fault_rate);

    perturber->exposed = true;
    if (fault)
        note_fault(perturber, "model", fault, "");
    return (struct treatment){fault, !fault && change_results(perturber, protocol, request)};
}

static struct treatment apply_environment(struct perturber *perturber,
                                          const struct protocol *protocol, struct payload *request)
{
    json_auto_t *old_names = parameters_rename(request, perturber->settings.seed);
    bool renamed = json_object_size(old_names) > 0;

    change_results(perturber, protocol, request);
    perturber->exposed |= renamed;
    return (struct treatment){.changed = true,
                              .old_names = renamed ? json_incref(old_names) : NULL};
}

/* NULL when the text is not the one to reword. The caller frees it. */
static char *reworded(const struct perturbation *settings, const char *text)
{
    if (!settings->prompt)
        return *text ? reword_by_rule(text, settings->seed) : NULL;
    const char *at = reword_find(text, settings->prompt);
    return at ? g_strdup_printf("%.*s%s%s", (int)(at - text), text, settings->reworded,
                                at + strlen(settings->prompt))
              : NULL;
}

/* Tries the message's last text first, as clients put context in front of the request. */
static bool reword_message(struct perturber *perturber, const struct part *message)
{
    g_autoptr(GPtrArray) strings = part_strings(message);

    for (guint i = strings->len; i-- > 0;) {
        const char *text = json_string_value(strings->pdata[i]);
        bool has_nul = strlen(text) != json_string_length(strings->pdata[i]);
        g_autofree char *other = has_nul ? NULL : reworded(&perturber->settings, text);
        if (!other)
            continue;
        if (g_hash_table_add(perturber->seen, GSIZE_TO_POINTER(seed_with_text(0, text))))
            note(perturber, "reworded_prompt", "");
        return json_string_set(strings->pdata[i], other) == 0;
    }
    return false;
}

static struct treatment apply_prompt(struct perturber *perturber, struct payload *request)
{
    if (request->continues && !perturber->settings.prompt)
        return (struct treatment){0};
    PAYLOAD_EACH_PART (request, part) {
        if (part->kind == PART_USER && reword_message(perturber, part))
            return (struct treatment){.changed = true};
    }
    return (struct treatment){0};
}

struct treatment perturber_apply(struct perturber *perturber, const struct protocol *protocol,
                                 struct payload *request)
{
    perturber->calls++;
    switch (perturber->settings.condition) {
    case CONDITION_FAULT:
        return apply_fault(perturber, protocol, request);
    case CONDITION_ENVIRONMENT:
        return apply_environment(perturber, protocol, request);
    case CONDITION_PROMPT:
        return apply_prompt(perturber, request);
    default:
        return (struct treatment){0};
    }
}
