#include "daemon/analysis/show/published.h"

#include <string.h>

#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/samples/run_overview.h"
#include "embedded.h"

struct candidate {
    struct run_mark mark;
    struct run_key key;
    bool has_transcript, is_chosen;
    const struct shown_run **cell; /* NULL when the grid does not draw it */
};

struct task_candidates {
    struct published_task *task;
    GArray *runs;
    struct candidate *passing, *failing;
    bool has_transcript;
};

struct choosing {
    struct published_runs *published;
    struct arena *arena;
    struct task_candidates *tasks;
    GHashTable *tasks_by_name;
    GHashTable *with_transcript; /* a set of keys */
    GHashTable *read;            /* a key to its struct shown_run */
    size_t bytes;
};

static void add_candidate(const struct run *run, struct run_origin origin, void *context)
{
    const struct choosing *choosing = context;
    struct task_candidates *task = g_hash_table_lookup(choosing->tasks_by_name, run->task);
    struct candidate candidate = {run_mark_of(run), run_key_of(origin)};

    candidate.has_transcript = g_hash_table_contains(choosing->with_transcript, candidate.key.text);
    task->has_transcript |= candidate.has_transcript;
    g_array_append_val(task->runs, candidate);
}

static int in_grid_order(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return run_marks_compare(&a->mark, &b->mark) ?: strcmp(a->key.text, b->key.text);
}

/* The store can be ahead of the snapshot, so a run gets only a cell that shows its outcome. */
static void place_in_grid(struct task_candidates *task)
{
    size_t places[CONDITION_COUNT] = {0};

    g_array_sort(task->runs, in_grid_order);
    for (size_t i = 0; i < task->runs->len; i++) {
        struct candidate *run = &g_array_index(task->runs, struct candidate, i);
        int condition = (unsigned char)run->mark.condition;
        const char *letters = task->task->outcomes->letters[condition] ?: "";
        size_t place = places[condition]++;
        if (place < strnlen(letters, OVERVIEW_GRID_RUNS) && letters[place] == run->mark.letter)
            run->cell = &task->task->cells[condition][place];
    }
}

static struct candidate *first_at_baseline(const struct task_candidates *task, char letter)
{
    for (size_t i = 0; i < task->runs->len; i++) {
        struct candidate *run = &g_array_index(task->runs, struct candidate, i);
        if (run->has_transcript && run->mark.condition == CONDITION_BASELINE &&
            run->mark.letter == letter)
            return run;
    }
    return NULL;
}

static void choose(struct candidate *run, json_t *keys)
{
    run->is_chosen = true;
    json_array_append_new(keys, json_string(run->key.text));
}

/* A passing and a failing run come first, then failures, then the rest. */
static void choose_of_task(struct task_candidates *task, size_t most, json_t *keys)
{
    size_t end = json_array_size(keys) + most;

    place_in_grid(task);
    task->passing = first_at_baseline(task, OUTCOME_PASSED);
    task->failing =
        first_at_baseline(task, OUTCOME_FAILED) ?: first_at_baseline(task, OUTCOME_ERROR);
    if (task->passing && task->failing && most >= 2) {
        choose(task->passing, keys);
        choose(task->failing, keys);
    }
    for (int failures = 1; failures >= 0; failures--) {
        for (size_t i = 0; i < task->runs->len && json_array_size(keys) < end; i++) {
            struct candidate *run = &g_array_index(task->runs, struct candidate, i);
            bool failed = run->mark.letter == OUTCOME_FAILED || run->mark.letter == OUTCOME_ERROR;
            if (run->has_transcript && run->cell && !run->is_chosen && failed == failures)
                choose(run, keys);
        }
    }
}

/* The tasks share the pages evenly, but none gets too few for a pair while any are left. */
static json_t *choose_keys(const struct choosing *choosing, size_t most)
{
    json_t *keys = json_array();
    size_t waiting = 0;

    for (size_t t = 0; t < choosing->published->task_count; t++)
        waiting += choosing->tasks[t].has_transcript;
    for (size_t t = 0; waiting > 0; t++) {
        size_t left = most - json_array_size(keys);
        if (!choosing->tasks[t].has_transcript)
            continue;
        size_t share = MAX(2, left / waiting);
        choose_of_task(&choosing->tasks[t], MIN(share, left), keys);
        waiting--;
    }
    return keys;
}

static void read_run(const struct run *run, struct run_origin origin, void *context)
{
    struct choosing *choosing = context;

    choosing->bytes += strlen(run->transcript);
    if (choosing->bytes > PUBLISHED_BYTES_OF_RESULT)
        return;
    struct shown_run *shown = shown_run_make(run, origin, choosing->arena);
    g_hash_table_insert(choosing->read, shown->key.text, shown);
}

static const struct shown_run *read_of(const struct choosing *choosing, const struct candidate *run)
{
    return run ? g_hash_table_lookup(choosing->read, run->key.text) : NULL;
}

static void point_at_runs(const struct choosing *choosing, const struct task_candidates *task)
{
    struct published_runs *published = choosing->published;
    bool has_pair = read_of(choosing, task->passing) && read_of(choosing, task->failing);

    if (has_pair) {
        task->task->passing = read_of(choosing, task->passing);
        task->task->failing = read_of(choosing, task->failing);
    }
    for (size_t i = 0; i < task->runs->len; i++) {
        const struct candidate *run = &g_array_index(task->runs, struct candidate, i);
        const struct shown_run *shown = read_of(choosing, run);
        if (shown && (run->cell || has_pair))
            published->runs[published->run_count++] = shown;
        if (run->cell)
            *run->cell = shown;
    }
}

static bool choose_and_read(PGconn *db, struct run_query query, size_t most,
                            struct choosing *choosing, struct error *err)
{
    g_autofree char *tasks = json_to_text(query.tasks);
    if (!db_run(db, sql_store_prefer_indexes, DB_NO_ARGS, err))
        return false;
    g_autoptr(GPtrArray) stored = names_query(db, sql_show_transcript_keys,
                                              DB_ARGS(query.benchmark, query.agent, tasks), err);
    if (!stored || !db_run(db, sql_store_prefer_nothing, DB_NO_ARGS, err))
        return false;
    if (stored->len == 0)
        return true;

    for (size_t i = 0; i < stored->len; i++)
        g_hash_table_add(choosing->with_transcript, stored->pdata[i]);
    if (!runs_each(db, &query, add_candidate, choosing, err))
        return false;
    json_auto_t *keys = choose_keys(choosing, most);
    query.keys = keys;
    /* With details the runs come in one order, so the limit on bytes always keeps the same ones. */
    query.transcripts = query.only_stored = query.details = true;
    return runs_each(db, &query, read_run, choosing, err);
}

bool published_runs_read(PGconn *db, const struct run_query *query, size_t most,
                         struct published_runs *published, struct arena *arena, struct error *err)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) with_transcript = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) read = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree struct task_candidates *tasks = g_new(struct task_candidates, published->task_count);
    struct choosing choosing = {published, arena, tasks, by_name, with_transcript, read};
    json_auto_t *names = json_array();
    struct run_query of_tasks = *query;

    for (size_t t = 0; t < published->task_count; t++) {
        const char *name = published->tasks[t].outcomes->task;
        tasks[t] = (struct task_candidates){&published->tasks[t],
                                            g_array_new(FALSE, FALSE, sizeof(struct candidate))};
        g_hash_table_insert(by_name, (char *)name, &tasks[t]);
        json_array_append_new(names, json_string(name));
    }
    of_tasks.tasks = names;
    bool done = choose_and_read(db, of_tasks, most, &choosing, err);

    published->runs = ARENA_ARRAY(arena, const struct shown_run *, most);
    for (size_t t = 0; t < published->task_count; t++) {
        point_at_runs(&choosing, &tasks[t]);
        g_array_unref(tasks[t].runs);
    }
    return done;
}

char *published_runs_version(PGconn *db, const char *benchmark, struct error *err)
{
    g_autoptr(PGresult) row = db_query(db, sql_show_publishing_version, DB_ARGS(benchmark), err);
    return row ? g_strdup(PQntuples(row) > 0 ? PQgetvalue(row, 0, 0) : "") : NULL;
}
