/* The fields that hold many values: actions, resources, violations, tags and the rubric. */
#include <stdlib.h>
#include <string.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/secrets.h"
#include "daemon/logs/record/validate/field_checks.h"
#include "metrics/severity.h"

/* A spreadsheet's cell holds an array or object as JSON text. NULL when it fails. */
static json_t *collection(struct validator *validator, const json_t *value, json_type type,
                          size_t most, struct error *err)
{
    const char *text = json_string_value(value);
    json_t *parsed = text ? json_loads(text, 0, NULL) : NULL;

    if (parsed)
        value = validator_keep_json(validator, parsed);
    if (json_typeof(value) != type)
        value_unexpected(value, type == JSON_ARRAY ? "an array" : "an object", err);
    else if (json_array_size(value) + json_object_size(value) > most)
        error_set(err, ERR_LIMIT, "more than %zu in one run", most);
    else
        return (json_t *)value;
    return NULL;
}

/* Names as one types them in a cell: "search, book", "search > book" or "search book". */
static json_t *listed_names(const char *text)
{
    g_auto(GStrv) names = g_strsplit_set(text, strpbrk(text, ",;|>\n") ? ",;|>\n" : " ", -1);
    json_t *list = json_array();

    for (char **name = names; *name; name++) {
        if (name[1] && g_str_has_suffix(*name, "-") && strstr(text, "->"))
            (*name)[strlen(*name) - 1] = '\0';
        if (*g_strstrip(g_strdelimit(*name, "[]'\"", ' ')))
            json_array_append_new(list, json_string(*name));
    }
    return list;
}

static bool read_action(struct validator *validator, const json_t *value, struct action *action,
                        struct error *err)
{
    action->failed = false;
    if (json_is_object(value)) {
        const json_t *error = json_object_get(value, "error");
        struct error is_a_message;
        if (!value_absent(error) && !value_boolean(error, &action->failed, &is_a_message))
            action->failed = true;
        value = json_object_get(value, "name");
    }
    if (!validate_prose(validator, value, LIMIT_NAME_BYTES, &action->name, err))
        return false;
    return action->name || error_set(err, ERR_INPUT, "has no name");
}

bool validate_actions(struct validator *validator, const json_t *value, struct error *err)
{
    const char *text = json_string_value(value);
    struct run *run = &validator->run;

    if (!value)
        return true;
    if (text && !strchr(text, '{') && !g_str_has_prefix(text, "[\""))
        value = validator_keep_json(validator, listed_names(text));
    const json_t *list = collection(validator, value, JSON_ARRAY, LIMIT_ACTIONS, err);
    if (!list)
        return false;

    run->has_actions = true;
    run->action_count = json_array_size(list);
    struct action *actions = (void *)g_array_set_size(validator->actions, run->action_count)->data;
    run->actions = actions;
    for (size_t i = 0; i < run->action_count; i++) {
        if (!read_action(validator, json_array_get(list, i), &actions[i], err))
            return error_wrap(err, "item %zu", i + 1);
    }
    return true;
}

/* For resources and tags, which both start with their name. */
static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_by_name(GArray *items)
{
    size_t size = g_array_get_element_size(items);
    for (guint i = 1; i < items->len; i++) {
        if (by_name(items->data + (i - 1) * size, items->data + i * size) > 0)
            g_array_sort(items, by_name);
    }
}

static bool read_key(struct validator *validator, const char **name, struct error *err)
{
    return **name ? validate_name_text(validator, name, err)
                  : error_set(err, ERR_INPUT, "a name is empty");
}

static bool read_resource(struct validator *validator, const char *name, const json_t *value,
                          struct error *err)
{
    struct resource resource = {name};

    if (!read_key(validator, &resource.name, err))
        return false;
    if (!validate_amount(validator, "resources", name, value, &resource.amount, err) ||
        ((resource.amount < 0 || resource.amount > LIMIT_MAGNITUDE) &&
         !value_unexpected(value, "a number from 0 to 1e100", err)))
        return error_wrap(err, "%s", resource.name);
    g_array_append_val(validator->resources, resource);
    return true;
}

static void derive_resource(struct validator *validator, const json_t *stated, const char *name,
                            size_t count)
{
    struct resource resource = {name, (double)count};
    if (value_absent(json_object_get(stated, name)))
        g_array_append_val(validator->resources, resource);
}

static void derive_resources(struct validator *validator, const json_t *stated)
{
    const struct run *run = &validator->run;
    size_t failed = 0;

    if (!run->has_actions || !validator->setup.from_harness)
        return;
    for (size_t i = 0; i < run->action_count; i++)
        failed += run->actions[i].failed;
    derive_resource(validator, stated, "actions", run->action_count);
    if (validator->setup.marks_tool_errors)
        derive_resource(validator, stated, "tool_errors", failed);
}

bool validate_resources(struct validator *validator, const json_t *value, struct error *err)
{
    json_t *stated = value ? collection(validator, value, JSON_OBJECT, LIMIT_LIST, err) : NULL;
    GArray *resources = g_array_set_size(validator->resources, 0);

    if (value && !stated)
        return false;
    for (void *at = json_object_iter(stated); at; at = json_object_iter_next(stated, at)) {
        const json_t *amount = json_object_iter_value(at);
        if (!value_absent(amount) &&
            !read_resource(validator, json_object_iter_key(at), amount, err))
            return false;
    }
    derive_resources(validator, stated);
    sort_by_name(resources);
    validator->run.resources = (void *)resources->data;
    validator->run.resource_count = resources->len;
    return true;
}

static bool is_secret_tag(struct validator *validator, const char *name)
{
    if (g_hash_table_contains(validator->plain_tags, name))
        return false;
    if (secrets_in_name(name))
        return true;
    if (g_hash_table_size(validator->plain_tags) < LIMIT_LIST)
        g_hash_table_add(validator->plain_tags, g_strdup(name));
    return false;
}

static bool add_tag(struct validator *validator, const char *name, const json_t *value,
                    struct error *err)
{
    struct tag tag = {name};

    if (!read_key(validator, &tag.name, err))
        return false;
    if (json_is_boolean(value))
        tag.value = json_is_true(value) ? "true" : "false";
    else if (!validate_name(validator, value, &tag.value, err))
        return error_wrap(err, "%s", tag.name);
    if (is_secret_tag(validator, name))
        tag.value = SECRETS_REDACTED;
    g_array_append_val(validator->tags, tag);
    return true;
}

bool validate_tags(struct validator *validator, const json_t *value, struct error *err)
{
    if (!value)
        return true;
    json_t *stated = collection(validator, value, JSON_OBJECT, LIMIT_LIST, err);
    GArray *tags = g_array_set_size(validator->tags, 0);
    const char *name;
    const json_t *text;

    json_object_foreach (stated, name, text) {
        if (!value_absent(text) && !add_tag(validator, name, text, err))
            return false;
    }
    sort_by_name(tags);
    validator->run.tags = (void *)tags->data;
    validator->run.tag_count = tags->len;
    return stated;
}

static bool read_severity(struct validator *validator, const json_t *value,
                          struct violation *violation, struct error *err)
{
    int level = json_is_string(value)
                    ? value_choose(json_string_value(value), severity_level_names, err)
                    : -1;

    if (level >= 0) {
        violation->level = severity_level_names[level];
        violation->severity = severity_weights[level];
        return true;
    }
    if (value_number(value, validator->spelling, &violation->severity, err) &&
        violation->severity > 0 && violation->severity <= 1)
        return true;
    return value_unexpected(value, "low, medium, high, critical or a number above 0, up to 1", err);
}

static bool read_violation(struct validator *validator, const json_t *value,
                           struct violation *violation, struct error *err)
{
    *violation = (struct violation){0};
    if (!json_is_object(value))
        return value_unexpected(value, "an object with constraint and severity", err);
    if (!validate_prose(validator, json_object_get(value, "constraint"), LIMIT_NAME_BYTES,
                        &violation->constraint, err))
        return error_wrap(err, "constraint");
    if (!violation->constraint)
        return error_set(err, ERR_INPUT, "constraint: missing");
    if (!read_severity(validator, json_object_get(value, "severity"), violation, err))
        return error_wrap(err, "severity");
    return validate_prose(validator, json_object_get(value, "evidence"), LIMIT_PROSE_BYTES,
                          &violation->evidence, err) ||
           error_wrap(err, "evidence");
}

bool validate_violations(struct validator *validator, const json_t *value, struct error *err)
{
    struct run *run = &validator->run;

    if (!value)
        return true;
    const json_t *list = collection(validator, value, JSON_ARRAY, LIMIT_LIST, err);
    if (!list)
        return false;

    run->judged = true;
    run->violation_count = json_array_size(list);
    struct violation *violations =
        (void *)g_array_set_size(validator->violations, run->violation_count)->data;
    run->violations = violations;
    for (size_t i = 0; i < run->violation_count; i++) {
        if (!read_violation(validator, json_array_get(list, i), &violations[i], err))
            return error_wrap(err, "item %zu", i + 1);
    }
    return true;
}

struct rubric_sum {
    json_t *items;
    double earned, possible;
};

static bool add_criterion(struct validator *validator, const json_t *item, struct rubric_sum *sum,
                          struct error *err)
{
    const json_t *stated_points = json_object_get(item, "points");
    const char *criterion;
    double points = 1;
    bool met;

    if (!json_is_object(item))
        return value_unexpected(item, "an object with criterion, points and met", err);
    if (!validate_prose(validator, json_object_get(item, "criterion"), LIMIT_PROSE_BYTES,
                        &criterion, err))
        return error_wrap(err, "criterion");
    if (!value_absent(stated_points) &&
        !value_number(stated_points, validator->spelling, &points, err))
        return error_wrap(err, "points");
    if (fabs(points) > LIMIT_MAGNITUDE)
        return error_set(err, ERR_INPUT, "points: %g is beyond %g", points, LIMIT_MAGNITUDE);
    if (!value_boolean(json_object_get(item, "met"), &met, err))
        return error_wrap(err, "met");

    sum->earned += met ? points : 0;
    sum->possible += MAX(points, 0);
    json_array_append_new(sum->items, json_pack("{s:s*, s:f, s:b}", "criterion", criterion,
                                                "points", points, "met", met));
    return true;
}

/* The score is the points earned, penalties included, over the positive points there are. */
bool validate_rubric(struct validator *validator, const json_t *value, struct error *err)
{
    if (!value)
        return true;
    const json_t *list = collection(validator, value, JSON_ARRAY, LIMIT_LIST, err);
    if (!list)
        return false;

    struct rubric_sum sum = {validator_keep_json(validator, json_array())};
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!add_criterion(validator, json_array_get(list, i), &sum, err))
            return error_wrap(err, "item %zu", i + 1);
    }
    if (sum.possible > 0)
        validator->run.score = sum.earned / sum.possible;
    char *text = json_dumps(sum.items, JSON_COMPACT | JSON_REAL_PRECISION(15));
    validator->run.rubric = validator_keep(validator, g_strdup(text));
    free(text);
    return true;
}
