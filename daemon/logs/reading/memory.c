#include "daemon/logs/reading/memory.h"

#include <string.h>

#include "daemon/logs/record/fields/run_fields.h"

enum { MOST_TEXTS = 1000000 };

const char *reading_memory_text(struct reading_memory *memory, const char *key, const char *value)
{
    const char *first = memory->texts ? g_hash_table_lookup(memory->texts, key) : NULL;

    if (first || !value)
        return first;
    if (!memory->texts)
        memory->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (g_hash_table_size(memory->texts) < MOST_TEXTS)
        g_hash_table_insert(memory->texts, g_strdup(key), g_strdup(value));
    return value;
}

static int by_text(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strcmp(a, b);
}

struct job_totals *reading_memory_job(struct reading_memory *memory, const char *directory,
                                      bool *is_new)
{
    if (!memory->jobs)
        memory->jobs = g_tree_new_full(by_text, NULL, g_free, g_free);
    struct job_totals *job = g_tree_lookup(memory->jobs, directory);

    *is_new = !job;
    if (!job) {
        job = g_new0(struct job_totals, 1);
        g_tree_insert(memory->jobs, g_strdup(directory), job);
    }
    return job;
}

void reading_memory_add_paths(struct reading_memory *memory, GHashTable *found, bool has_selected)
{
    GHashTableIter each;
    void *path;

    memory->has_selected |= has_selected;
    if (!memory->paths_found)
        memory->paths_found = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_iter_init(&each, found);
    while (g_hash_table_iter_next(&each, &path, NULL))
        g_hash_table_add(memory->paths_found, path);
}

static gboolean compare_job(void *directory, void *value, void *context)
{
    const struct job_totals *job = value;
    struct sink *sink = context;
    g_autofree char *name = g_utf8_make_valid(directory, -1);
    g_autofree char *warning = totals_compare(&job->totals, &job->headline, name);

    if (warning)
        sink->notice(sink, warning);
    return FALSE;
}

static void name_path(struct sink *sink, const char *option, const char *left, const char *right)
{
    g_autofree char *notice =
        g_strdup_printf("--%s %s=%s matched no record of a log", option, left, right);
    sink->notice(sink, notice);
}

static void name_paths_not_found(GHashTable *found, const struct read_options *options,
                                 struct sink *sink)
{
    GHashTableIter each;
    char *name, *path;

    g_hash_table_iter_init(&each, options->fields);
    while (g_hash_table_iter_next(&each, (void **)&name, (void **)&path)) {
        if (*path && !g_hash_table_contains(found, path) &&
            (options->transcripts || !run_field_is_transcript(name)))
            name_path(sink, "field", name, path);
    }
    for (guint i = 0; options->violations && i < options->violations->len; i++) {
        const struct path_option *check = options->violations->pdata[i];
        if (!g_hash_table_contains(found, check->path))
            name_path(sink, "violation", check->path, check->value);
    }
}

void reading_memory_finish(struct reading_memory *memory, const struct read_options *options,
                           struct sink *sink)
{
    if (memory->jobs)
        g_tree_foreach(memory->jobs, compare_job, sink);
    if (memory->paths_found && options->where && !memory->has_selected)
        sink->notice(sink, "--where matched no record");
    else if (memory->paths_found)
        name_paths_not_found(memory->paths_found, options, sink);
    g_clear_pointer(&memory->texts, g_hash_table_unref);
    g_clear_pointer(&memory->jobs, g_tree_unref);
    g_clear_pointer(&memory->paths_found, g_hash_table_unref);
}
