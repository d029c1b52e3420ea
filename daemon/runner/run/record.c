#include "daemon/runner/run/record.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/logs/record/secrets.h"

json_t *record_identity(const struct run_settings *settings, const struct scheduled_run *run)
{
    return json_pack("{s{ss ss* ss*} ss ss ss ss* sO* ss sI ss ss*}", "agent", "name",
                     settings->agent, "version", settings->agent_version, "scaffold",
                     settings->scaffold, "benchmark", settings->benchmark, "batch", settings->batch,
                     "task", run->task->name, "group", run->task->group, "tags", run->task->tags,
                     "id", run->id, "trial", (json_int_t)run->trial, "condition",
                     condition_names[run->perturbation.condition], "variant", run->variant);
}

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_string(text));
}

static void set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, json_real(number));
}

/* The first trouble of a run stands. It takes the text. */
static void warn(struct record_of_run *record, enum trouble trouble, char *warning)
{
    if (record->trouble == TROUBLE_NONE) {
        record->trouble = trouble;
        record->warning = g_steal_pointer(&warning);
    }
    g_free(warning);
}

static void set_status(struct record_of_run *record, enum run_status status, const char *what,
                       const char *why)
{
    g_autofree char *reason = g_strconcat(what, ": ", why, NULL);

    json_object_del(record->json, "success");
    set_text(record->json, "status", run_status_names[status]);
    set_text(record->json, "reason", reason);
}

static void exclude_as_untouched(struct record_of_run *record, const char *why)
{
    set_status(record, RUN_EXCLUDED, REASON_UNTOUCHED, why);
}

void record_exclude_as_untouched(struct record_of_run *record)
{
    exclude_as_untouched(record, "the condition took hold in no run");
}

/* An agent can print its key, or a tool can show it, in a form that no pattern knows. The caller
 * frees the result. */
static char *without_keys(const char *text, GHashTable *keys)
{
    GString *clean = g_string_new(text);
    GHashTableIter each;
    char *key;

    g_hash_table_iter_init(&each, keys);
    while (g_hash_table_iter_next(&each, (void **)&key, NULL))
        g_string_replace(clean, key, SECRETS_REDACTED, 0);
    return g_string_free(clean, FALSE);
}

static void remove_keys(json_t *value, GHashTable *keys)
{
    const char *name;
    json_t *inner;
    size_t i;

    if (json_is_string(value)) {
        g_autofree char *clean = without_keys(json_string_value(value), keys);
        json_string_set(value, clean);
    }
    json_array_foreach (value, i, inner)
        remove_keys(inner, keys);
    json_object_foreach (value, name, inner)
        remove_keys(inner, keys);
}

static char *describe_end(const struct process_result *process, GHashTable *keys)
{
    g_autofree char *end = process_describe_end(process);
    g_autofree char *clean = without_keys(end, keys);
    return secrets_redact(clean, false) ?: g_steal_pointer(&clean);
}

static void add_outcome(struct record_of_run *record, const struct attempt *attempt,
                        const char *answer)
{
    const char *target = attempt->run->task->target;
    int verdict = attempt->checked ? process_exit_status(&attempt->check)
                  : target         ? strcmp(answer, target) != 0
                                   : -1;

    if (process_exit_status(&attempt->agent) != 0) {
        g_autofree char *end = describe_end(&attempt->agent, attempt->keys);
        set_status(record, RUN_ERROR, "the agent failed", end);
        /* Under the other conditions, that is what is being measured. */
        if (attempt->calls.perturber->injected == 0)
            warn(record, TROUBLE_ERROR, g_strconcat("the agent failed: ", end, NULL));
    } else if (verdict == 0 || verdict == 1) {
        json_object_set_new(record->json, "success", json_boolean(verdict == 0));
    } else {
        g_autofree char *end =
            attempt->checked ? describe_end(&attempt->check, attempt->keys) : NULL;
        set_status(record, RUN_PENDING, end ? "the check gave no verdict" : "nothing grades it",
                   end ?: "the task has no target, and there is no --check");
        warn(record, TROUBLE_PENDING,
             g_strconcat("it is pending, as ", json_text_at(record->json, "reason"), NULL));
    }
}

static void check_perturbation(struct record_of_run *record, const struct attempt *attempt)
{
    const struct perturber *perturber = attempt->calls.perturber;
    bool crashed_at_once = attempt->calls.count == 0 && process_exit_status(&attempt->agent) != 0;

    record->touched = perturber->injected > 0;
    record->undecided = !record->touched && (perturber->exposed || crashed_at_once);
    if (!record->touched && !record->undecided) {
        exclude_as_untouched(record, model_calls_why_untouched(&attempt->calls));
        warn(record, TROUBLE_UNTOUCHED,
             g_strconcat("it is excluded, as " REASON_UNTOUCHED ": ",
                         model_calls_why_untouched(&attempt->calls), NULL));
    }
}

static void add_confidence(struct record_of_run *record, const char *stated)
{
    double confidence = text_to_number(stated);

    if (confidence >= 0 && confidence <= 1)
        set_number(record->json, "confidence", confidence);
    else
        warn(record, TROUBLE_CONFIDENCE,
             g_strdup_printf("RELIX_CONFIDENCE_FILE holds '%s', not a number from 0 to 1", stated));
}

static void add_resources(json_t *json, const struct attempt *attempt)
{
    const struct model_calls *calls = &attempt->calls;
    json_t *resources = json_object_at(json, "resources"), *count;
    const char *kind;

    set_number(resources, "seconds", attempt->agent.seconds);
    if (attempt->run->perturbation.condition != CONDITION_BASELINE)
        set_number(resources, "injected", (double)calls->perturber->injected);
    json_object_foreach (calls->perturber->counts, kind, count) {
        g_autofree char *name = g_strconcat("injected_", kind, NULL);
        json_object_set(resources, name, count);
    }
    if (calls->count > 0)
        set_number(resources, "model_calls", (double)calls->count);
    if (calls->unreadable > 0)
        set_number(resources, "unreadable_calls", (double)calls->unreadable);
    if (calls->answered == 0)
        return;
    set_number(resources, "call_seconds", calls->seconds / (double)calls->answered);
    if (!calls->lacks_tokens)
        set_number(resources, "tokens", (double)calls->tokens);
    if (calls->recording->replies == calls->answered) {
        json_object_set(json, "actions", calls->recording->actions);
        set_number(resources, "actions", (double)json_array_size(calls->recording->actions));
    }
}

static json_t *message(const char *role, const char *content)
{
    return json_pack("{ss ss}", "role", role, "content", content);
}

/* What was injected goes with the grader's notes, which no judge of confidence is shown. */
static void add_transcript(json_t *json, const struct attempt *attempt, const char *answer)
{
    const struct recording *recording = attempt->calls.recording;
    json_t *messages = recording->messages;
    const json_t *last = json_array_get(messages, json_array_size(messages) - 1);
    g_autofree char *last_text = g_strstrip(g_strdup(json_text_at(last, "content") ?: ""));
    g_autoptr(GString) notes = g_string_new(attempt->calls.perturber->log->str);

    if (!last)
        json_array_append_new(messages, message("user", attempt->run->task->prompt));
    if (*answer && !(json_says(last, "role", "assistant") && strcmp(last_text, answer) == 0))
        json_array_append_new(messages, message("assistant", answer));
    if (attempt->run->task->target)
        g_string_append_printf(notes, "Target: %s\n", attempt->run->task->target);
    if (attempt->checked && (*attempt->check.output || *attempt->check.errors))
        g_string_append_printf(notes, "Check: %s%s", attempt->check.output, attempt->check.errors);
    if (process_exit_status(&attempt->agent) != 0 && *attempt->agent.errors)
        g_string_append_printf(notes, "The agent's standard error: %s", attempt->agent.errors);

    json_object_set(json, "messages", messages);
    set_text(json, "grader_notes", g_strchomp(notes->str));
    if (json_array_size(recording->tools) > 0)
        json_object_set(json, "tools", recording->tools);
    remove_keys(messages, attempt->keys);
    remove_keys(json_object_get(json, "grader_notes"), attempt->keys);
}

static void check_calls(struct record_of_run *record, const struct run_settings *settings,
                        const struct attempt *attempt)
{
    const struct model_calls *calls = &attempt->calls;

    if (attempt->run->perturbation.condition != CONDITION_BASELINE)
        check_perturbation(record, attempt);
    if (settings->upstream && calls->count == 0)
        warn(record, TROUBLE_BYPASS, g_strdup(model_calls_why_untouched(&attempt->calls)));
    if (calls->unreadable > 0)
        warn(record, TROUBLE_UNREADABLE,
             g_strdup("a request was no JSON that the proxy reads, and was passed on unchanged"));
}

struct record_of_run *record_new(const struct run_settings *settings, const struct attempt *attempt)
{
    const struct model_calls *calls = &attempt->calls;
    struct record_of_run *record = g_new(struct record_of_run, 1);
    g_autofree char *answer = g_strstrip(g_strdup(attempt->agent.output));
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *finished_at = g_date_time_format_iso8601(now);

    *record = (struct record_of_run){attempt->run, record_identity(settings, attempt->run)};
    set_text(record->json, "finished_at", finished_at);
    if (*calls->model)
        set_text(json_object_get(record->json, "agent"), "model", calls->model);
    if (calls->upstream_failures > 0) {
        g_autofree char *cause = g_utf8_make_valid(calls->first_upstream_failure, -1);
        set_status(record, RUN_EXCLUDED, REASON_UPSTREAM, cause);
        warn(record, TROUBLE_UPSTREAM,
             g_strconcat("it is excluded, as " REASON_UPSTREAM ": ", cause, NULL));
    } else {
        add_outcome(record, attempt, answer);
        check_calls(record, settings, attempt);
    }
    if (attempt->confidence)
        add_confidence(record, attempt->confidence);
    add_resources(record->json, attempt);
    add_transcript(record->json, attempt, answer);
    return record;
}

void record_free(struct record_of_run *record)
{
    json_decref(record->json);
    g_free(record->warning);
    g_free(record);
}
