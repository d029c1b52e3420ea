#include "daemon/logs/record/mapping.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/logs/limits.h"
#include "daemon/logs/record/fields/run_fields.h"

/* An absent value equals "", and a list equals each of its elements. */
static bool equals(const json_t *value, const char *wanted)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (equals(json_array_get(value, i), wanted))
            return true;
    }
    if (value_absent(value))
        return !*wanted;
    if (json_is_number(value))
        return json_number_value(value) == text_to_number(wanted);
    if (json_is_boolean(value))
        return g_ascii_strcasecmp(json_is_true(value) ? "true" : "false", wanted) == 0;
    return g_strcmp0(json_string_value(value), wanted) == 0;
}

/* Several values for one path are alternatives. */
static bool has_wanted_value(const GPtrArray *where, const char *path, const json_t *value)
{
    for (guint i = 0; i < where->len; i++) {
        const struct path_option *option = where->pdata[i];
        if (!option->negated && g_str_equal(option->path, path) && equals(value, option->value))
            return true;
    }
    return false;
}

bool mapping_selects(const struct read_options *options, const struct origin *origin)
{
    for (guint i = 0; options->where && i < options->where->len; i++) {
        const struct path_option *option = options->where->pdata[i];
        json_auto_t *value = path_value(origin, option->path, false);
        if (option->negated ? equals(value, option->value)
                            : !has_wanted_value(options->where, option->path, value))
            return false;
    }
    return true;
}

/* An agent or benchmark can be a bare name, which is then its member "name". */
static json_t *as_own_object(json_t *value)
{
    if (json_is_object(value))
        return json_copy(value);
    return json_pack("{s:O*}", "name", json_is_null(value) ? NULL : value);
}

void fields_put(json_t *run, const char *name, json_t *value)
{
    size_t length = strcspn(name, ".");
    json_t *old = json_object_getn(run, name, length);

    if (name[length]) {
        bool has_parts = g_str_has_prefix(name, "agent.") || g_str_has_prefix(name, "benchmark.") ||
                         g_str_has_prefix(name, "settings.");
        json_t *parts = has_parts || json_is_object(old) ? as_own_object(old) : json_object();
        if (g_str_has_prefix(name, "agent.settings."))
            fields_put(parts, name + length + 1, value);
        else
            json_object_set_new(parts, name + length + 1, value ? value : json_null());
        json_object_setn_new(run, name, length, parts);
    } else if (json_is_object(old) && json_is_string(value) &&
               (g_str_equal(name, "agent") || g_str_equal(name, "benchmark"))) {
        g_autofree char *part = g_strconcat(name, ".name", NULL);
        fields_put(run, part, value);
    } else if (value) {
        json_object_set_new(run, name, value);
    } else {
        json_object_del(run, name);
    }
}

static bool is_list(const char *name)
{
    const struct run_field *field = run_field_named(name);
    return field && field->is_list;
}

/* A new object of each mapped field's value, or null, in name order: "agent" is then set before
 * "agent.model" is added to it. A table's cell may hold a list of verdicts as JSON. */
static json_t *mapped_values(const struct read_options *options, const struct origin *origin)
{
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(options->fields), (GCompareFunc)strcmp);
    json_t *values = json_object();

    for (const GList *name = names; name; name = name->next) {
        const char *path = g_hash_table_lookup(options->fields, name->data);
        json_auto_t *value = !*path ? NULL
                             : run_field_is_transcript(name->data)
                                 ? path_transcript_value(origin, path)
                                 : path_value(origin, path, !is_list(name->data));
        bool is_verdict = g_str_equal(name->data, "success") || g_str_equal(name->data, "score");
        json_t *listed = is_verdict && json_string_length(value)
                             ? json_loads(json_string_value(value), 0, NULL)
                             : NULL;
        json_object_set_new(values, name->data, listed ?: json_incref(value) ?: json_null());
    }
    return values;
}

/* Which of a list of verdicts a run is. Without a list, count is 0. */
struct trial {
    size_t index, count;
};

/* Whether a value is a list with an element for each verdict. */
static bool goes_with_verdicts(const char *name, const json_t *value, struct trial trial)
{
    return trial.count && json_array_size(value) == trial.count &&
           (!is_list(name) || json_is_array(json_array_get(value, 0)));
}

/* What names the record, its id or else its trial, names each of its runs with the verdict's place.
 */
static void number_trial(json_t *run, const json_t *values, struct trial trial)
{
    bool has_ids = goes_with_verdicts("id", json_object_get(values, "id"), trial);
    bool has_trials = goes_with_verdicts("trial", json_object_get(values, "trial"), trial);
    const json_t *id = json_object_get(run, "id");

    id = value_absent(id) && !has_trials ? json_object_get(run, "trial") : id;
    g_autofree char *shared = has_ids || value_absent(id) ? NULL : json_to_plain_text(id);
    if (shared)
        json_object_set_new(run, "id", json_sprintf("%s#%zu", shared, trial.index));
    if (!has_trials)
        json_object_set_new(run, "trial", json_integer((json_int_t)trial.index));
}

static json_t *run_with(json_t *stated, json_t *values, struct trial trial)
{
    json_t *run = json_copy(stated), *value;
    const char *name;

    json_object_foreach (values, name, value) {
        if (goes_with_verdicts(name, value, trial))
            value = json_array_get(value, trial.index);
        bool is_empty = json_is_array(value) && !json_array_size(value) && !is_list(name);
        fields_put(run, name, json_is_null(value) || is_empty ? NULL : json_incref(value));
    }
    if (trial.count)
        number_trial(run, values, trial);
    return run;
}

void mapping_add_check(json_t *run, const struct path_option *check, bool passed)
{
    json_t *stated = json_object_get(run, "violations");
    json_t *violations = json_is_array(stated) ? json_copy(stated) : json_array();

    if (passed == check->negated)
        json_array_append_new(
            violations, json_pack("{ss, ss}", "constraint", check->path, "severity", check->value));
    json_object_set_new(run, "violations", violations);
}

static bool add_check(const struct read_options *options, const struct path_option *check,
                      const json_t *value, json_t *run, struct error *err)
{
    json_t *stated = json_object_get(run, "violations");
    bool passed;

    if (value_absent(value) || (!value_absent(stated) && !json_is_array(stated)))
        return true;
    if (!verdict_of(options, value, &passed, err))
        return error_wrap(err, "--violation %s", check->path);
    mapping_add_check(run, check, passed);
    return true;
}

static bool add_checks(const struct read_options *options, const struct origin *origin,
                       struct trial trial, json_t *run, struct error *err)
{
    for (guint i = 0; options->violations && i < options->violations->len; i++) {
        const struct path_option *check = options->violations->pdata[i];
        json_auto_t *value = path_value(origin, check->path, true);
        if (!add_check(options, check,
                       goes_with_verdicts("", value, trial) ? json_array_get(value, trial.index)
                                                            : value,
                       run, err))
            return false;
    }
    return true;
}

json_t *mapping_runs(const struct read_options *options, json_t *run, const struct origin *origin,
                     struct error *err)
{
    json_auto_t *values = mapped_values(options, origin), *runs = json_array();
    struct trial trial = {0, json_array_size(json_object_get(values, "success"))
                                 ?: json_array_size(json_object_get(values, "score"))};

    if (trial.count > LIMIT_TRIALS_IN_LIST) {
        error_set(err, ERR_LIMIT, "more than %d verdicts in one list", LIMIT_TRIALS_IN_LIST);
        return NULL;
    }
    for (; trial.index < MAX(trial.count, 1); trial.index++) {
        json_t *mapped = run_with(run, values, trial);
        json_array_append_new(runs, mapped);
        if (!add_checks(options, origin, trial, mapped, err))
            return NULL;
    }
    return json_incref(runs);
}
