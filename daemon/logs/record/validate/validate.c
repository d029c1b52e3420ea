#include "daemon/logs/record/validate/validate.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/logs/record/field_paths.h"
#include "daemon/logs/record/fields/run_fields.h"

enum { MOST_UNKNOWN_NAMED = 20, LONGEST_UNKNOWN_NAME = 80 };

/* The field's index, or run_field_count when there is none of that name. */
static int index_of(const char *key, int guess)
{
    if (guess < run_field_count && strcmp(run_fields[guess].name, key) == 0)
        return guess;
    const struct run_field *field = run_field_named(key);
    return field ? (int)(field - run_fields) : run_field_count;
}

/* Successive records mostly have their members in one order, which spares looking each up. */
static void sort_members(struct validator *validator, json_t *record, const json_t **values)
{
    size_t place = 0;

    for (void *at = json_object_iter(record); at; at = json_object_iter_next(record, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        int *index = &validator->field_at[place++ % MOST_RUN_FIELDS];

        *index = index_of(key, *index);
        if (*index == run_field_count)
            validator_ignore(validator, "", key);
        else if (!value_absent(value))
            values[*index] = value;
    }
}

static bool validate_fields(struct validator *validator, json_t *record, struct error *err)
{
    const json_t *values[MOST_RUN_FIELDS] = {0};

    validator_start_record(validator);
    validator->record = record;
    validator->lacks_name = false;
    validator->run = (struct run){.trial = RUN_NO_TRIAL, .score = NAN, .confidence = NAN};
    sort_members(validator, record, values);

    for (int i = 0; i < run_field_count; i++) {
        const struct run_field *field = &run_fields[i];
        validator->member = (char *)&validator->run + field->offset;
        if (field->check && !field->check(validator, values[i], err)) {
            validator->field = field->name;
            return error_wrap(err, "%s", field->name);
        }
    }
    return true;
}

bool validate_run(struct validator *validator, json_t *record, struct error *err)
{
    validator->is_partial = false;
    return validate_fields(validator, record, err);
}

bool validate_given_fields(struct validator *validator, json_t *record, struct error *err)
{
    validator->is_partial = true;
    return validate_fields(validator, record, err);
}

/* An option that sets a field set it for format 1 too. */
static const json_t *former_value(const struct validator *validator, const json_t *changes,
                                  const char *field, const char *option)
{
    bool is_given = option || g_hash_table_contains(validator->options->fields, field);
    return is_given ? NULL : json_object_get(changes, field);
}

static bool take_former_name(struct validator *validator, const json_t *value, const char **name)
{
    struct error format_1_rejected_it;
    return !value || validate_name(validator, value, name, &format_1_rejected_it);
}

void validate_former(struct validator *validator, const json_t *changes)
{
    const struct read_options *options = validator->options;
    const char *agent =
        validator->latest_agent && !options->agent ? validator->latest_agent->former_name : NULL;
    struct run *former = &validator->former;

    if (!changes && !agent)
        return;
    *former = validator->run;
    former->agent = agent ?: former->agent;
    if (former_value(validator, changes, "trial", NULL))
        former->trial = json_integer_value(json_object_get(changes, "trial"));
    if (former_value(validator, changes, "finished_at", NULL))
        former->finished_at = RUN_NO_TIME;
    if (take_former_name(validator, former_value(validator, changes, "task", NULL),
                         &former->task) &&
        take_former_name(validator, former_value(validator, changes, "id", NULL), &former->id) &&
        take_former_name(validator, former_value(validator, changes, "batch", options->batch),
                         &former->batch) &&
        take_former_name(validator,
                         former_value(validator, changes, "benchmark",
                                      options->benchmark ?: options->only_benchmark),
                         &former->benchmark) &&
        former->task && former->benchmark)
        validator->run.former = former;
}

static void list_unknown_field(GString *list, const char *name, bool is_alone)
{
    g_autofree char *suggestion = run_field_suggestion(name);

    g_string_append_printf(list, "%s'%.*s'", list->len ? ", " : "", LONGEST_UNKNOWN_NAME, name);
    if (is_alone)
        g_string_append(list, suggestion);
    else if (*suggestion)
        g_string_append_printf(list, " (%s)", suggestion + strlen("; "));
}

void validate_name_unknown_fields(struct validator *validator)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) list = g_string_new(NULL);
    const char *name;
    json_t *unused;

    json_object_foreach (validator->unknown, name, unused) {
        if (!paths_use(validator->options, name))
            g_ptr_array_add(names, (char *)name);
    }
    for (guint i = 0; i < MIN(names->len, MOST_UNKNOWN_NAMED); i++)
        list_unknown_field(list, names->pdata[i], names->len == 1);
    if (names->len)
        validator_notice(validator, "ignored the unknown field%s %s%s", text_plural(names->len),
                         list->str, names->len > MOST_UNKNOWN_NAMED ? " and more" : "");
}
