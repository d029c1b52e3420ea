/* The validator's state, the names of fields, and text fit to be stored. */
#include <string.h>

#include "daemon/base/text.h"
#include "daemon/logs/limits.h"
#include "daemon/logs/record/fields.h"
#include "daemon/logs/record/secrets.h"
#include "daemon/logs/record/validate.h"

enum { MOST_UNKNOWN_NAMED = 20, LONGEST_UNKNOWN_NAME = 80 };

const char *const run_field_names[] = {
    "agent",     "benchmark",  "task",       "group",     "id",          "trial",
    "batch",     "condition",  "variant",    "status",    "reason",      "rubric",
    "score",     "success",    "confidence", "abstained", "finished_at", "actions",
    "resources", "violations", "tags",       NULL};

const char *const agent_member_names[] = {"name",        "model",    "provider", "scaffold",
                                          "version",     "released", "settings", "subagents",
                                          "mcp_servers", "memory",   "versions", NULL};

static char *plain_spelling(const char *typed, size_t length)
{
    return g_strdelimit(g_strstrip(g_ascii_strdown(typed, length)), " -", '_');
}

char *run_field_spelling(const char *typed)
{
    static const char *const benchmark_members[] = {"name", "version", NULL};
    const char *dot = strchrnul(typed, '.');
    g_autofree char *field = plain_spelling(typed, dot - typed);

    if (!*dot)
        return g_strv_contains(run_field_names, field) ? g_steal_pointer(&field) : NULL;
    g_autofree char *part = plain_spelling(dot + 1, strlen(dot + 1));
    bool known = false;
    if (g_str_equal(field, "agent"))
        known = g_strv_contains(agent_member_names, part) || g_str_has_prefix(part, "settings.");
    else if (g_str_equal(field, "benchmark"))
        known = g_strv_contains(benchmark_members, part);
    else if (g_str_equal(field, "resources") || g_str_equal(field, "tags"))
        known = *part;
    return known ? g_strconcat(field, ".", part, NULL) : NULL;
}

static void release_json(void *value)
{
    json_decref(value);
}

struct validator *validator_new(struct reading *reading)
{
    struct validator *validator = g_new(struct validator, 1);
    *validator = (struct validator){
        .reading = reading,
        .actions = g_array_new(FALSE, FALSE, sizeof(struct action)),
        .resources = g_array_new(FALSE, FALSE, sizeof(struct resource)),
        .violations = g_array_new(FALSE, FALSE, sizeof(struct violation)),
        .tags = g_array_new(FALSE, FALSE, sizeof(struct tag)),
        .texts = g_ptr_array_new_with_free_func(g_free),
        .documents = g_ptr_array_new_with_free_func(release_json),
        .agents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_agent_free),
        .plain_tags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .unknown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return validator;
}

void validator_free(struct validator *validator)
{
    g_array_unref(validator->actions);
    g_array_unref(validator->resources);
    g_array_unref(validator->violations);
    g_array_unref(validator->tags);
    g_ptr_array_unref(validator->texts);
    g_ptr_array_unref(validator->documents);
    g_hash_table_unref(validator->agents);
    g_hash_table_unref(validator->unknown);
    g_hash_table_unref(validator->plain_tags);
    for (int field = 0; field < FIELD_COUNT; field++)
        g_free(validator->overridden[field]);
    for (size_t field = 0; field < G_N_ELEMENTS(validator->names); field++)
        lookalikes_clear(&validator->names[field]);
    g_free(validator);
}

const char *validator_keep(struct validator *validator, char *text)
{
    g_ptr_array_add(validator->texts, text);
    return text;
}

json_t *validator_keep_json(struct validator *validator, json_t *value)
{
    g_ptr_array_add(validator->documents, value);
    return value;
}

static char *suggest_field(const char *prefix, const char *name)
{
    static const char *const resources[] = {"cost_usd",     "tokens",      "seconds", "model_calls",
                                            "call_seconds", "tool_errors", NULL};
    g_autofree char *plain = plain_spelling(name, strlen(name));

    if (!*prefix && g_strv_contains(resources, plain))
        return g_strdup_printf("; did you mean 'resources.%s'?", plain);
    return text_suggestion(name, *prefix ? agent_member_names : run_field_names);
}

void validator_ignore(struct validator *validator, const char *prefix, const char *name)
{
    if (g_hash_table_size(validator->unknown) >= MOST_UNKNOWN_NAMED ||
        g_hash_table_contains(validator->unknown, name))
        return;
    g_hash_table_add(validator->unknown, g_strdup(name));
    if (!*prefix && fields_use(validator->reading->options->fields, name))
        return;
    g_autofree char *suggestion = suggest_field(prefix, name);
    reading_notice(validator->reading, "ignored the unknown field '%s%.*s'%s", prefix,
                   LONGEST_UNKNOWN_NAME, name, suggestion);
}

void validator_override(struct validator *validator, enum run_field field, const char *logged)
{
    char **first = &validator->overridden[field];

    if (!logged || validator->noticed[field])
        return;
    if (!*first)
        *first = g_strdup(logged);
    if (g_str_equal(*first, logged))
        return;
    validator->noticed[field] = true;
    reading_notice(
        validator->reading,
        "--%s renames runs and does not select them: it pools '%.500s' with '%.500s', and "
        "their runs of one task and trial may count as one",
        run_field_names[field], *first, logged);
}

void validator_compare_names(struct validator *validator)
{
    const struct run *run = &validator->run;
    const char *names[] = {
        [FIELD_AGENT] = run->agent, [FIELD_BENCHMARK] = run->benchmark, [FIELD_TASK] = run->task};

    for (size_t field = 0; field < G_N_ELEMENTS(names); field++) {
        const char *alike = lookalikes_add(&validator->names[field], names[field]);
        if (!alike || validator->noticed[field])
            continue;
        validator->noticed[field] = true;
        reading_notice(validator->reading,
                       "the %ss '%.500s' and '%.500s' look alike, but count as two; if they are "
                       "one, spell it one way",
                       run_field_names[field], alike, names[field]);
    }
}

/* NULL for what is neither text nor a number. */
static const char *text_of(struct validator *validator, const json_t *value)
{
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_integer(value))
        return validator_keep(validator,
                              g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value)));
    if (json_is_real(value))
        return validator_keep(validator, g_strdup_printf("%.15g", json_real_value(value)));
    return NULL;
}

bool validate_name_text(struct validator *validator, const char **name, struct error *err)
{
    if (strlen(*name) < SECRETS_SHORTEST)
        return true;
    char *redacted = secrets_redact(*name, true);
    if (redacted)
        *name = validator_keep(validator, redacted);
    return strlen(*name) <= LIMIT_NAME_BYTES ||
           error_set(err, ERR_INPUT, "longer than %d bytes", LIMIT_NAME_BYTES);
}

bool validate_name(struct validator *validator, const json_t *value, const char **name,
                   struct error *err)
{
    *name = NULL;
    if (value_absent(value))
        return true;
    const char *text = text_of(validator, value);
    if (!text)
        return value_unexpected(value, "text", err);
    if (g_ascii_isspace(text[0]) || g_ascii_isspace(text[strlen(text) - 1]))
        text = validator_keep(validator, g_strstrip(g_strdup(text)));
    *name = *text ? text : NULL;
    return !*name || validate_name_text(validator, name, err);
}

bool validate_prose(struct validator *validator, const json_t *value, size_t most_bytes,
                    const char **prose, struct error *err)
{
    *prose = NULL;
    if (value_absent(value))
        return true;
    const char *text = text_of(validator, value);
    if (!text)
        return value_unexpected(value, "text", err);

    *prose = text;
    if (strlen(text) < SECRETS_SHORTEST)
        return true;
    char *redacted = secrets_redact(text, false);
    *prose = redacted ? validator_keep(validator, redacted) : text;
    if (strlen(*prose) > most_bytes) {
        const char *end = g_utf8_find_prev_char(*prose, *prose + most_bytes + 1);
        *prose = validator_keep(validator, g_strndup(*prose, end - *prose));
    }
    return true;
}
