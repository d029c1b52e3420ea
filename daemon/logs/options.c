#include "daemon/logs/options.h"

#include <math.h>
#include <string.h>

#include "daemon/base/text.h"
#include "daemon/logs/formats/table.h"
#include "daemon/logs/limits.h"
#include "daemon/logs/record/field_paths.h"
#include "daemon/logs/record/fields/run_fields.h"
#include "daemon/logs/record/record_kind.h"
#include "metrics/severity.h"

static bool set_name(void *member, const char *value, struct error *err)
{
    char **name = member;

    if (!*value)
        return error_set(err, ERR_USAGE, "must not be empty");
    if (strlen(value) > LIMIT_NAME_BYTES)
        return error_set(err, ERR_USAGE, "is longer than %d bytes", LIMIT_NAME_BYTES);
    g_free(*name);
    *name = g_strdup(value);
    return true;
}

static bool set_choice(void *member, const char *value, const char *const *choices,
                       struct error *err)
{
    int choice = value_choose(value, choices, err);
    return choice >= 0 && set_name(member, choices[choice], err);
}

static bool set_format(void *member, const char *value, struct error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct format *const *format = format_table; *format; format++)
        g_ptr_array_add(names, (char *)(*format)->name);
    g_ptr_array_add(names, NULL);
    return set_choice(member, value, (const char *const *)names->pdata, err);
}

static bool set_condition(void *member, const char *value, struct error *err)
{
    return set_choice(member, value, condition_names, err);
}

static bool set_missing(void *member, const char *value, struct error *err)
{
    int choice = value_choose(value, run_status_names + RUN_ERROR, err);
    *(enum run_status *)member = RUN_ERROR + choice;
    return choice >= 0;
}

static bool set_number(void *member, const char *value, struct error *err)
{
    *(double *)member = text_to_number(value);
    return !isnan(*(double *)member) || error_set(err, ERR_USAGE, "'%s' is not a number", value);
}

static bool set_positive(void *member, const char *value, struct error *err)
{
    return set_number(member, value, err) &&
           (*(double *)member > 0 || error_set(err, ERR_USAGE, "must be above 0"));
}

static bool set_count(void *member, const char *value, struct error *err)
{
    guint64 count;

    if (!g_ascii_string_to_unsigned(value, 10, 1, LIMIT_TASK_COUNT, &count, NULL))
        return error_set(err, ERR_USAGE, "must be a whole number from 1 to %d", LIMIT_TASK_COUNT);
    *(size_t *)member = count;
    return true;
}

static bool set_switch(void *member, const char *value, struct error *err)
{
    json_auto_t *word = json_string(*value ? value : "true");
    return value_boolean(word, member, err) || error_set(err, ERR_USAGE, "must be true or false");
}

/* The field before the '=', which the caller frees; NULL when it fails. */
static char *field_in(const char *value, const char *form, const struct record_kind *kind,
                      struct error *err)
{
    g_autofree char *typed = g_strndup(value, strcspn(value, "="));
    char *name =
        strchr(value, '=') ? (kind ? kind->column_field : run_field_spelling)(typed) : NULL;
    g_autofree char *suggestion = name ? NULL : run_field_suggestion(typed);

    if (!strchr(value, '='))
        error_set(err, ERR_USAGE, "expected %s", form);
    else if (!name && kind && kind->is_header)
        error_set(err, ERR_USAGE, "%s have no field '%s'", kind->plural, typed);
    else if (!name)
        error_set(err, ERR_USAGE, "the run record has no field '%s'%s", typed, suggestion);
    return name;
}

/* Its member is the options as a whole. */
static bool add_field(void *member, const char *value, struct error *err)
{
    struct read_options *options = member;
    g_autofree char *name =
        field_in(value, "NAME=PATH, as in success=result.ok", options->kind, err);

    if (!name || !path_check(strchr(value, '=') + 1, err))
        return false;
    g_hash_table_insert(options->fields, g_steal_pointer(&name), g_strdup(strchr(value, '=') + 1));
    return true;
}

static bool add_scale(void *member, const char *value, struct error *err)
{
    g_autofree char *name =
        field_in(value, "NAME=NUMBER, as in resources.seconds=0.001", NULL, err);
    GHashTable **scales = member;
    double factor;

    if (!name || !set_positive(&factor, strchr(value, '=') + 1, err))
        return false;
    if (!run_field_is_amount(name))
        return error_set(err, ERR_USAGE, "only score, confidence and resources.NAME have a scale");
    if (!*scales)
        *scales = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(*scales, g_steal_pointer(&name), g_memdup2(&factor, sizeof factor));
    return true;
}

static void append(GPtrArray **list, void *item, GDestroyNotify free_item)
{
    if (!*list)
        *list = g_ptr_array_new_with_free_func(free_item);
    g_ptr_array_add(*list, item);
}

static bool add_word(void *member, const char *value, struct error *err)
{
    char *word = NULL;

    if (set_name(&word, value, err))
        append(member, word, g_free);
    return word;
}

static void path_option_free(void *item)
{
    struct path_option *option = item;
    g_free(option->path);
    g_free(option->value);
    g_free(option);
}

/* The path ends at path_end, and the value follows the first '=' from there. */
static bool add_path_option(void *member, const char *path, const char *path_end, bool negated,
                            struct error *err)
{
    struct path_option option = {g_strndup(path, path_end - path),
                                 g_strdup(strchr(path_end, '=') + 1), negated};

    append(member, g_memdup2(&option, sizeof option), path_option_free);
    return *option.path ? path_check(option.path, err)
                        : error_set(err, ERR_USAGE, "the path is empty");
}

static bool add_where(void *member, const char *value, struct error *err)
{
    const char *equals = strchr(value, '=');
    bool negated = equals && equals > value && equals[-1] == '!';

    if (!equals)
        return error_set(err, ERR_USAGE, "expected PATH=VALUE or PATH!=VALUE, as in split=test");
    return add_path_option(member, value, equals - negated, negated, err);
}

static bool add_violation(void *member, const char *value, struct error *err)
{
    const char *equals = strrchr(value, '=');
    double weight = equals ? text_to_number(equals + 1) : NAN;

    if (!equals)
        return error_set(err, ERR_USAGE, "expected CHECK=SEVERITY, as in checks.no_leak=high");
    if (!(weight > 0 && weight <= 1) && value_choose(equals + 1, severity_level_names, err) < 0)
        return false;
    return add_path_option(member, value + (*value == '!'), equals, *value == '!', err);
}

#define MEMBER(name) offsetof(struct read_options, name)

const struct read_option read_option_table[] = {
    {"format", "NAME", "read as this format; by default it is recognised by content", set_format,
     MEMBER(format)},
    {"agent", "NAME", "name the agent, whatever the log says", set_name, MEMBER(agent)},
    {"benchmark", "NAME", "name the benchmark, whatever the log says", set_name, MEMBER(benchmark)},
    {"condition", "NAME", "baseline, fault, environment or prompt, for every run", set_condition,
     MEMBER(condition)},
    {"variant", "NAME", "which fault, environment or prompt it was", set_name, MEMBER(variant)},
    {"batch", "NAME", "name this set of runs, such as one night's", set_name, MEMBER(batch)},
    {"scorer", "NAME", "which score to use, where a log has several", set_name, MEMBER(scorer)},
    {"threshold", "NUMBER", "the lowest score that is a success (default: 1)", set_number,
     MEMBER(threshold)},
    {"confidence-scale", "NUMBER", "the confidence that means certain (default: 1)", set_positive,
     MEMBER(confidence_scale)},
    {"transcripts", NULL, "store each run's messages too, with secrets redacted", set_switch,
     MEMBER(transcripts)},
    {"field", "NAME=PATH", "take a field from this column or JSON path; repeatable", add_field, 0,
     true},
    {"records", "PATH", "the array or object in a JSON document that holds the runs", set_name,
     MEMBER(records)},
    {"where", "PATH=VALUE", "read only the records that have this value; repeatable", add_where,
     MEMBER(where), true},
    {"true", "WORD", "a word that means success; repeatable", add_word, MEMBER(true_words), true},
    {"false", "WORD", "a word that means failure; repeatable", add_word, MEMBER(false_words), true},
    {"missing", "STATUS", "error, excluded or pending, for a record with no outcome", set_missing,
     MEMBER(missing)},
    {"task-count", "N", "the benchmark has N tasks; count those that the log leaves out as failed",
     set_count, MEMBER(task_count)},
    {"scale", "NAME=NUMBER", "multiply a score, confidence or resource; repeatable", add_scale,
     MEMBER(scales), true},
    {"violation", "CHECK=SEVERITY", "count a check that failed as a violation; repeatable",
     add_violation, MEMBER(violations), true},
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
    g_free(options->records);
    g_free(options->only_benchmark);
    g_hash_table_unref(options->fields);
    g_clear_pointer(&options->scales, g_hash_table_unref);
    g_clear_pointer(&options->where, g_ptr_array_unref);
    g_clear_pointer(&options->violations, g_ptr_array_unref);
    g_clear_pointer(&options->true_words, g_ptr_array_unref);
    g_clear_pointer(&options->false_words, g_ptr_array_unref);
    json_decref(options->given);
    g_free(options);
}

static bool set_known(struct read_options *options, const struct read_option *option,
                      const char *value, struct error *err)
{
    g_autofree char *key = g_strdelimit(g_strdup(option->name), "-", '_');

    if (!g_utf8_validate(value, -1, NULL))
        return error_set(err, ERR_USAGE, "%s: is not UTF-8", option->name);
    if (!option->set((char *)options + option->offset, value, err)) {
        err->kind = ERR_USAGE;
        return error_wrap(err, "%s", option->name);
    }
    options->given = options->given ?: json_object();
    if (option->repeats)
        json_array_append_new(json_array_at(options->given, key), json_string(value));
    else if (option->argument)
        json_object_set_new(options->given, key, json_string(value));
    return true;
}

bool read_options_set(struct read_options *options, const char *name, const char *value,
                      struct error *err)
{
    g_autofree char *dashed = g_strdelimit(g_strdup(name), "_", '-');
    const char *names[G_N_ELEMENTS(read_option_table)];

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        names[i] = read_option_table[i].name;
        if (g_strcmp0(names[i], dashed) == 0)
            return set_known(options, &read_option_table[i], value, err);
    }
    g_autofree char *suggestion = text_suggestion(dashed, names);
    return error_set(err, ERR_USAGE, "unknown reading option '%s'%s", name, suggestion);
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
    json_object_update_missing(described, options->given);
    return described;
}
