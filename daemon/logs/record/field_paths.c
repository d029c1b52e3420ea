#include "daemon/logs/record/field_paths.h"

#include <string.h>

#include "daemon/logs/record/fields/run_fields.h"
#include "daemon/logs/record/pattern.h"

/* What follows the prefix, or NULL when the text lacks it. */
static const char *after(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

const char *path_in_document(const char *path)
{
    return after(path, "@document.");
}

bool path_check(const char *path, struct error *err)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(GRegex) regex =
        after(path, "@path~") ? g_regex_new(after(path, "@path~"), 0, 0, &fault) : NULL;

    return !fault || error_set(err, ERR_USAGE, "%s", fault->message);
}

/* A record's own members may be in any letter case. */
static json_t *member_in_any_case(const json_t *object, const char *name, size_t length)
{
    json_t *value = json_object_getn(object, name, length);
    const char *key;

    if (value)
        return value;
    json_object_foreach ((json_t *)object, key, value) {
        if (g_ascii_strncasecmp(key, name, length) == 0 && !key[length])
            return value;
    }
    return NULL;
}

static json_t *follow(const json_t *value, const char *path, bool keep_gaps);

static json_t *follow_each(const json_t *array, const char *path, bool keep_gaps)
{
    json_t *all = json_is_array(array) ? json_array() : NULL;

    for (size_t i = 0; i < json_array_size(array); i++) {
        json_auto_t *found = follow(json_array_get(array, i), path, keep_gaps);
        if (found && strstr(path, "[]"))
            json_array_extend(all, found);
        else if (keep_gaps || (found && !json_is_null(found)))
            json_array_append(all, found ?: json_null());
    }
    return all;
}

/* A new reference, or NULL. */
static json_t *follow(const json_t *value, const char *path, bool keep_gaps)
{
    path += *path == '.';
    if (!value || !*path)
        return json_incref((json_t *)value);
    if (g_str_has_prefix(path, "[]"))
        return follow_each(value, path + 2, keep_gaps);
    if (*path != '[') {
        size_t length = strcspn(path, ".[");
        return follow(json_object_getn(value, path, length), path + length, keep_gaps);
    }
    char *end;
    int64_t index = g_ascii_strtoll(path + 1, &end, 10);
    size_t place = index < 0 ? json_array_size(value) + index : (size_t)index;
    return *end == ']' ? follow(json_array_get(value, place), end + 1, keep_gaps) : NULL;
}

/* The file's name has no endings. */
static json_t *part_of_file(const char *file, const char *index)
{
    static struct pattern endings = {"(?:\\.[A-Za-z]\\w*)?(?:\\.gz|\\.zst)?$"};
    g_autofree char *bare = pattern_replace(&endings, file + (*file == '/'), "");
    g_auto(GStrv) names = g_strsplit(bare, "/", -1);
    json_auto_t *parts = json_texts((const char *const *)names);

    return follow(parts, index, false);
}

/* The first group, or the whole match when there is none. */
static json_t *match_in_file(const char *file, const char *expression)
{
    g_autoptr(GRegex) regex = g_regex_new(expression, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!regex || !g_regex_match(regex, file, 0, &match))
        return NULL;
    g_autofree char *text = g_match_info_fetch(match, g_regex_get_capture_count(regex) > 0);
    return json_string(text);
}

static json_t *file_value(const struct origin *origin, const char *path)
{
    const char *rest = after(path, "@path");

    if (!json_object_get(origin->file_values, path))
        json_object_set_new(origin->file_values, path,
                            (*rest == '~' ? match_in_file(origin->file, rest + 1)
                                          : part_of_file(origin->file, rest))
                                ?: json_null());
    json_t *value = json_object_get(origin->file_values, path);
    return json_is_string(value) ? json_incref(value) : NULL;
}

static json_t *find_value(const struct origin *origin, const char *path, bool keep_gaps)
{
    json_t *member = member_in_any_case(origin->record, path, strlen(path));
    size_t length = strcspn(path, ".[");

    if (member)
        return json_incref(member);
    if (after(path, "@path[") || after(path, "@path~"))
        return file_value(origin, path);
    if (path_in_document(path))
        return follow(origin->document, path_in_document(path), keep_gaps);
    if (after(path, "@="))
        return json_string(after(path, "@="));
    if (g_str_equal(path, "@key"))
        return json_string(origin->key);
    if (g_str_equal(path, "@value"))
        return json_incref((json_t *)origin->record);
    return follow(length ? member_in_any_case(origin->record, path, length) : origin->record,
                  path + length, keep_gaps);
}

static json_t *noted(const struct origin *origin, const char *path, json_t *value)
{
    if (value)
        g_hash_table_add(origin->found, (char *)path);
    return value;
}

json_t *path_value(const struct origin *origin, const char *path, bool keep_gaps)
{
    return noted(origin, path, find_value(origin, path, keep_gaps));
}

json_t *path_transcript_value(const struct origin *origin, const char *path)
{
    int length = (int)strcspn(path, ".[");
    g_autofree char *key = g_strdup_printf("%.*s@", length, path);
    const json_t *copy = member_in_any_case(origin->record, key, strlen(key));

    return noted(origin, path,
                 copy ? follow(copy, path + length, false) : find_value(origin, path, false));
}

static void add_paths(GPtrArray *paths, const GPtrArray *path_options)
{
    for (guint i = 0; path_options && i < path_options->len; i++)
        g_ptr_array_add(paths, ((struct path_option *)path_options->pdata[i])->path);
}

GPtrArray *paths_of_options(const struct read_options *options, bool with_transcript)
{
    GPtrArray *paths = g_ptr_array_new();
    GHashTableIter each;
    char *name, *path;

    g_hash_table_iter_init(&each, options->fields);
    while (g_hash_table_iter_next(&each, (void **)&name, (void **)&path)) {
        if (*path && (with_transcript || !run_field_is_transcript(name)))
            g_ptr_array_add(paths, path);
    }
    add_paths(paths, options->where);
    add_paths(paths, options->violations);
    return paths;
}

void paths_shape(const struct read_options *options, struct shape *record, struct shape *document)
{
    static struct pattern index = {"\\[-?\\d+\\]"};
    g_autoptr(GPtrArray) paths = paths_of_options(options, false);

    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *any_index = pattern_replace(&index, path, "[]");
        shape_member(record, path, strlen(path))->whole = true;
        if (path_in_document(path))
            shape_at(document, path_in_document(any_index))->whole = true;
        else
            shape_at(record, g_str_equal(path, "@value") ? "[]" : any_index)->whole = true;
    }
}

void paths_shape_transcript(const struct read_options *options, struct shape *record)
{
    GHashTableIter each;
    char *name, *path;

    g_hash_table_iter_init(&each, options->fields);
    while (g_hash_table_iter_next(&each, (void **)&name, (void **)&path)) {
        if (*path && run_field_is_transcript(name))
            shape_copy_of(record, path, strcspn(path, ".["))->whole = true;
    }
}

bool paths_use(const struct read_options *options, const char *member)
{
    g_autoptr(GPtrArray) paths = paths_of_options(options, true);
    size_t length = strlen(member);

    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_ascii_strncasecmp(path, member, length) == 0 && strchr(".[", path[length]))
            return true;
    }
    return false;
}
