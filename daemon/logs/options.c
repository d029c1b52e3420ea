#include "daemon/logs/options.h"

#include <math.h>
#include <string.h>

#include "daemon/base/text.h"
#include "daemon/logs/formats/table.h"
#include "daemon/logs/limits.h"
#include "daemon/logs/record/run_fields.h"

const struct read_option read_option_table[] = {
    {"format", "NAME", "read as this format; by default it is recognised by content"},
    {"agent", "NAME", "name the agent, whatever the log says"},
    {"benchmark", "NAME", "name the benchmark, whatever the log says"},
    {"condition", "NAME", "baseline, fault, environment or prompt, for every run"},
    {"variant", "NAME", "which fault, environment or prompt it was"},
    {"batch", "NAME", "tell these runs from others with the same trial numbers"},
    {"scorer", "NAME", "which score to use, where a log has several"},
    {"threshold", "NUMBER", "the lowest score that is a success (default 1)"},
    {"confidence-scale", "NUMBER", "the confidence that means certain (default 1)"},
    {"field", "NAME=PATH", "take a field from this column or JSON path; repeatable", true},
    {"transcripts", NULL, "store each run's messages too, with secrets redacted"},
    {NULL},
};

struct read_options *read_options_new(void)
{
    struct read_options *options = g_new0(struct read_options, 1);
    options->threshold = options->confidence_scale = 1;
    options->fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return options;
}

void read_options_free(struct read_options *options)
{
    if (!options)
        return;
    g_free(options->format);
    g_free(options->agent);
    g_free(options->benchmark);
    g_free(options->condition);
    g_free(options->variant);
    g_free(options->batch);
    g_free(options->scorer);
    g_free(options->only_benchmark);
    g_hash_table_unref(options->fields);
    g_free(options);
}

static bool set_name(char **place, const char *value, struct error *err)
{
    if (!*value)
        return error_set(err, ERR_USAGE, "must not be empty");
    if (strlen(value) > LIMIT_NAME_BYTES)
        return error_set(err, ERR_USAGE, "is longer than %d bytes", LIMIT_NAME_BYTES);
    g_free(*place);
    *place = g_strdup(value);
    return true;
}

static bool set_choice(char **place, const char *value, const char *const *choices,
                       struct error *err)
{
    int choice = value_choose(value, choices, err);
    err->kind = choice < 0 ? ERR_USAGE : err->kind;
    return choice >= 0 && set_name(place, choices[choice], err);
}

static bool set_format(char **place, const char *value, struct error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct format *const *format = format_table; *format; format++)
        g_ptr_array_add(names, (char *)(*format)->name);
    g_ptr_array_add(names, NULL);
    return set_choice(place, value, (const char *const *)names->pdata, err);
}

static bool set_number(double *place, const char *value, double above, struct error *err)
{
    double number = text_to_number(value);
    if (isnan(number))
        return error_set(err, ERR_USAGE, "'%s' is not a number", value);
    if (number <= above)
        return error_set(err, ERR_USAGE, "must be above %g", above);
    *place = number;
    return true;
}

static bool set_field(GHashTable *fields, const char *value, struct error *err)
{
    const char *equals = strchr(value, '=');
    if (!equals)
        return error_set(err, ERR_USAGE, "expected NAME=PATH, as in success=result.ok");

    g_autofree char *typed = g_strndup(value, equals - value);
    char *name = run_field_spelling(typed);
    if (!name) {
        g_autofree char *suggestion = run_field_suggestion(typed);
        return error_set(err, ERR_USAGE, "the run record has no field '%s'%s", typed, suggestion);
    }
    g_hash_table_insert(fields, name, g_strdup(equals + 1));
    return true;
}

static bool set_switch(bool *place, const char *value, struct error *err)
{
    json_auto_t *word = json_string(*value ? value : "true");
    return value_boolean(word, place, err) || error_set(err, ERR_USAGE, "must be true or false");
}

static bool set_known(struct read_options *options, const char *name, const char *value,
                      struct error *err)
{
    if (!g_utf8_validate(value, -1, NULL))
        return error_set(err, ERR_USAGE, "is not UTF-8");
    if (g_str_equal(name, "format"))
        return set_format(&options->format, value, err);
    if (g_str_equal(name, "condition"))
        return set_choice(&options->condition, value, condition_names, err);
    if (g_str_equal(name, "threshold"))
        return set_number(&options->threshold, value, -INFINITY, err);
    if (g_str_equal(name, "confidence-scale"))
        return set_number(&options->confidence_scale, value, 0, err);
    if (g_str_equal(name, "field"))
        return set_field(options->fields, value, err);
    if (g_str_equal(name, "transcripts"))
        return set_switch(&options->transcripts, value, err);
    return set_name(g_str_equal(name, "agent")       ? &options->agent
                    : g_str_equal(name, "benchmark") ? &options->benchmark
                    : g_str_equal(name, "variant")   ? &options->variant
                    : g_str_equal(name, "batch")     ? &options->batch
                                                     : &options->scorer,
                    value, err);
}

bool read_options_set(struct read_options *options, const char *name, const char *value,
                      struct error *err)
{
    g_autofree char *dashed = g_strdelimit(g_strdup(name), "_", '-');
    const char *names[G_N_ELEMENTS(read_option_table)];

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        names[i] = read_option_table[i].name;
    if (!g_strv_contains(names, dashed)) {
        g_autofree char *suggestion = text_suggestion(dashed, names);
        return error_set(err, ERR_USAGE, "unknown reading option '%s'%s", name, suggestion);
    }
    return set_known(options, dashed, value, err) || error_wrap(err, "%s", dashed);
}

json_t *read_options_describe(const struct read_options *options)
{
    json_t *described = json_pack(
        "{ss*, ss*, ss*, ss*, ss*, ss*, ss*, sf, sf, so*}", "format", options->format, "agent",
        options->agent, "benchmark", options->benchmark, "condition", options->condition, "variant",
        options->variant, "batch", options->batch, "scorer", options->scorer, "threshold",
        options->threshold, "confidence_scale", options->confidence_scale, "transcripts",
        options->transcripts ? json_true() : NULL);
    GHashTableIter fields;
    void *name, *path;

    g_hash_table_iter_init(&fields, options->fields);
    while (g_hash_table_iter_next(&fields, &name, &path))
        json_object_set_new(json_object_at(described, "field"), name, json_string(path));
    return described;
}
