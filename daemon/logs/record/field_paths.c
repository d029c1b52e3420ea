#include "daemon/logs/record/field_paths.h"

#include <string.h>

#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/run_fields.h"

void fields_shape(const struct read_options *options, struct shape *record)
{
    static struct pattern index = {"\\[-?\\d+\\]"};
    GHashTableIter each;
    char *name, *path;

    g_hash_table_iter_init(&each, options->fields);
    while (g_hash_table_iter_next(&each, (void **)&name, (void **)&path)) {
        if (!*path || run_field_is_transcript(name))
            continue;
        g_autofree char *any_index = pattern_replace(&index, path, "[]");
        shape_member(record, path, strlen(path))->whole = true;
        shape_at(record, any_index)->whole = true;
    }
}

void fields_shape_transcript(const struct read_options *options, struct shape *record)
{
    GHashTableIter each;
    char *name, *path;

    g_hash_table_iter_init(&each, options->fields);
    while (g_hash_table_iter_next(&each, (void **)&name, (void **)&path)) {
        if (*path && run_field_is_transcript(name))
            shape_copy_of(record, path, strcspn(path, ".["))->whole = true;
    }
}

bool fields_use(GHashTable *fields, const char *member)
{
    size_t length = strlen(member);
    GHashTableIter each;
    char *path;

    g_hash_table_iter_init(&each, fields);
    while (g_hash_table_iter_next(&each, NULL, (void **)&path)) {
        if (g_ascii_strncasecmp(path, member, length) == 0 && strchr(".[", path[length]))
            return true;
    }
    return false;
}

static json_t *follow(const json_t *value, const char *path);

static json_t *follow_each(const json_t *array, const char *path)
{
    json_t *all = json_is_array(array) ? json_array() : NULL;

    for (size_t i = 0; i < json_array_size(array); i++) {
        json_auto_t *found = follow(json_array_get(array, i), path);
        if (found && strstr(path, "[]"))
            json_array_extend(all, found);
        else if (found && !json_is_null(found))
            json_array_append(all, found);
    }
    return all;
}

/* A new reference, or NULL. */
static json_t *follow(const json_t *value, const char *path)
{
    path += *path == '.';
    if (!value || !*path)
        return json_incref((json_t *)value);
    if (g_str_has_prefix(path, "[]"))
        return follow_each(value, path + 2);
    if (*path != '[') {
        size_t length = strcspn(path, ".[");
        return follow(json_object_getn(value, path, length), path + length);
    }
    char *end;
    int64_t index = g_ascii_strtoll(path + 1, &end, 10);
    size_t place = index < 0 ? json_array_size(value) + index : (size_t)index;
    return *end == ']' ? follow(json_array_get(value, place), end + 1) : NULL;
}

/* A new reference, or NULL. A transcript is taken from the copy of the path's first member. */
static json_t *value_at(const json_t *origin, const char *path, bool is_transcript)
{
    int length = (int)strcspn(path, ".[");
    g_autofree char *key = is_transcript ? g_strdup_printf("%.*s@", length, path) : NULL;

    if (key && json_object_get(origin, key))
        return follow(json_object_get(origin, key), path + length);
    json_t *member = json_object_get(origin, path);
    return member ? json_incref(member) : follow(origin, path);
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
    bool has_parts = g_str_has_prefix(name, "agent.") || g_str_has_prefix(name, "benchmark.") ||
                     g_str_has_prefix(name, "settings.");
    size_t length = strcspn(name, ".");
    json_t *old = json_object_getn(run, name, length);

    if (name[length]) {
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

static int by_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

json_t *fields_apply(const struct read_options *options, json_t *run, const json_t *origin,
                     GHashTable *found)
{
    GHashTable *fields = options->fields;
    /* In name order, "agent" is set before "agent.model" is added to it. */
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(fields), by_text);
    json_t *mapped = json_copy(run);

    for (const GList *name = names; name; name = name->next) {
        const char *path = g_hash_table_lookup(fields, name->data);
        bool is_transcript = run_field_is_transcript(name->data);
        json_t *value = *path ? value_at(origin, path, is_transcript) : NULL;
        if (value || !*path || (is_transcript && !options->transcripts))
            g_hash_table_add(found, name->data);
        fields_put(mapped, name->data, value);
    }
    return mapped;
}
