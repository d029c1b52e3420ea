#include "daemon/logs/record/validate/validator.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/secrets.h"

enum { MOST_UNKNOWN_FIELDS = 100 };

static void release_json(void *value)
{
    json_decref(value);
}

void known_agent_free(void *agent)
{
    struct known_agent *known = agent;
    g_free(known->former_name);
    json_decref(known->stated);
    g_free(known->name);
    free(known->details);
    g_free(known->version);
    g_free(known);
}

struct validator *validator_new(const struct validator_setup *setup)
{
    struct validator *validator = g_new(struct validator, 1);
    *validator = (struct validator){
        .setup = *setup,
        .options = setup->options,
        .actions = g_array_new(FALSE, FALSE, sizeof(struct action)),
        .resources = g_array_new(FALSE, FALSE, sizeof(struct resource)),
        .violations = g_array_new(FALSE, FALSE, sizeof(struct violation)),
        .tags = g_array_new(FALSE, FALSE, sizeof(struct tag)),
        .texts = g_ptr_array_new_with_free_func(g_free),
        .documents = g_ptr_array_new_with_free_func(release_json),
        .agents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_agent_free),
        .plain_tags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .unknown = json_object(),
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
    json_decref(validator->unknown);
    g_hash_table_unref(validator->plain_tags);
    g_free(validator->other_agents.first);
    g_free(validator->other_benchmarks.first);
    g_free(validator->other_conditions.first);
    for (size_t field = 0; field < G_N_ELEMENTS(validator->names); field++)
        lookalikes_clear(&validator->names[field]);
    g_free(validator);
}

void validator_start_record(struct validator *validator)
{
    g_ptr_array_set_size(validator->texts, 0);
    g_ptr_array_set_size(validator->documents, 0);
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

void validator_notice(struct validator *validator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    validator->setup.notice(validator->setup.context, text);
}

void validator_ignore(struct validator *validator, const char *prefix, const char *name)
{
    g_autofree char *part = *prefix ? g_strconcat(prefix, name, NULL) : NULL;

    name = part ? part : name;
    if (json_object_size(validator->unknown) < MOST_UNKNOWN_FIELDS &&
        !json_object_get(validator->unknown, name))
        json_object_set_new_nocheck(validator->unknown, name, json_true());
}

void validator_override(struct validator *validator, struct overridden *values, const char *option,
                        const char *logged)
{
    if (!logged || values->noticed)
        return;
    if (!values->first)
        values->first = g_strdup(logged);
    if (g_str_equal(values->first, logged))
        return;
    values->noticed = true;
    validator_notice(
        validator,
        "--%s renames runs and does not select them: it pools '%.500s' with '%.500s', and "
        "their runs of one task and trial may count as one",
        option, values->first, logged);
}

void validator_compare_names(struct validator *validator)
{
    static const char *const kinds[] = {"agents", "benchmarks", "tasks"};
    const struct run *run = &validator->run;
    const char *names[] = {run->agent, run->benchmark, run->task};

    for (size_t kind = 0; kind < G_N_ELEMENTS(names); kind++) {
        const char *alike = lookalikes_add(&validator->names[kind], names[kind]);
        if (!alike || validator->noticed_lookalike[kind])
            continue;
        validator->noticed_lookalike[kind] = true;
        validator_notice(validator,
                         "the %s '%.500s' and '%.500s' look alike, but count as two; if they are "
                         "one, spell it one way",
                         kinds[kind], alike, names[kind]);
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
