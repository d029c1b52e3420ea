#include "daemon/analysis/samples/run_overview.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/samples/trajectories.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct mark {
    int64_t trial, finished_at;
    char condition, letter;
};

struct task {
    char *name;
    GArray *marks;
    size_t passing, failing; /* baseline runs with actions */
};

struct source_runs {
    int64_t id, runs;
};

struct run_overview {
    GHashTable *tasks, *sources;
    int64_t first_finished, last_finished;
};

static void free_task(void *item)
{
    struct task *task = item;
    g_array_unref(task->marks);
    g_free(task->name);
    g_free(task);
}

struct run_overview *run_overview_new(void)
{
    struct run_overview *run_overview = g_new(struct run_overview, 1);
    *run_overview = (struct run_overview){
        .tasks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_task),
        .sources = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .first_finished = INT64_MAX,
        .last_finished = RUN_NO_TIME,
    };
    return run_overview;
}

void run_overview_free(struct run_overview *run_overview)
{
    g_hash_table_unref(run_overview->tasks);
    g_hash_table_unref(run_overview->sources);
    g_free(run_overview);
}

static struct task *task_named(struct run_overview *run_overview, const char *name)
{
    struct task *task = g_hash_table_lookup(run_overview->tasks, name);
    if (!task) {
        task = g_new(struct task, 1);
        *task = (struct task){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(struct mark))};
        g_hash_table_insert(run_overview->tasks, task->name, task);
    }
    return task;
}

static void count_source(struct run_overview *run_overview, int64_t id)
{
    struct source_runs *source = g_hash_table_lookup(run_overview->sources, &id);
    if (!source) {
        source = g_memdup2(&(struct source_runs){id}, sizeof *source);
        g_hash_table_add(run_overview->sources, source);
    }
    source->runs++;
}

void run_overview_add(struct run_overview *run_overview, const struct run *run,
                      struct run_origin origin)
{
    static const char letters[] = {[RUN_GRADED] = 'F', [RUN_ERROR] = 'E', [RUN_EXCLUDED] = 'X'};
    struct task *task = task_named(run_overview, run->task);
    struct mark mark = {run->trial, run->finished_at, (char)run->condition,
                        run->success ? 'P' : letters[run->status]};

    g_array_append_val(task->marks, mark);
    if (trajectories_take(run))
        *(run->success ? &task->passing : &task->failing) += 1;
    count_source(run_overview, origin.source_id);
    if (run->finished_at != RUN_NO_TIME) {
        run_overview->first_finished = MIN(run_overview->first_finished, run->finished_at);
        run_overview->last_finished = MAX(run_overview->last_finished, run->finished_at);
    }
}

static int by_name(const void *one, const void *other)
{
    return strcmp(((const struct task *)one)->name, ((const struct task *)other)->name);
}

static int by_condition_and_trial(const void *one, const void *other)
{
    const struct mark *a = one, *b = other;
    return COMPARE(a->condition, b->condition) ?: COMPARE(a->trial, b->trial)
           ?: COMPARE(a->finished_at, b->finished_at) ?: COMPARE(a->letter, b->letter);
}

static json_t *describe_outcomes(const struct task *task)
{
    const struct mark *marks = (const struct mark *)task->marks->data;
    g_autofree char *letters = g_malloc(task->marks->len);
    json_t *outcomes = json_object();

    g_array_sort(task->marks, by_condition_and_trial);
    for (size_t i = 0, start = 0; i < task->marks->len; i++) {
        letters[i] = marks[i].letter;
        if (i + 1 < task->marks->len && marks[i + 1].condition == marks[i].condition)
            continue;
        json_object_set_new(outcomes, condition_names[(int)marks[i].condition],
                            json_stringn(letters + start, i + 1 - start));
        start = i + 1;
    }
    return outcomes;
}

static int by_evenness(const void *one, const void *other)
{
    const struct task *a = one, *b = other;
    return COMPARE(MIN(b->passing, b->failing), MIN(a->passing, a->failing)) ?: by_name(a, b);
}

static json_t *flakiest_tasks(const struct run_overview *run_overview)
{
    g_autoptr(GList) tasks = g_list_sort(g_hash_table_get_values(run_overview->tasks), by_evenness);
    json_t *names = json_array();

    for (const GList *t = tasks; t && json_array_size(names) < OVERVIEW_FLAKY_TASKS; t = t->next) {
        const struct task *task = t->data;
        if (task->passing && task->failing)
            json_array_append_new(names, json_string(task->name));
    }
    return names;
}

static int by_runs(const void *one, const void *other)
{
    const struct source_runs *a = one, *b = other;
    return COMPARE(b->runs, a->runs) ?: COMPARE(b->id, a->id);
}

static json_t *describe_sources(const struct run_overview *run_overview)
{
    g_autoptr(GList) sources = g_list_sort(g_hash_table_get_keys(run_overview->sources), by_runs);
    json_t *listed = json_array();

    for (const GList *s = sources; s && json_array_size(listed) < OVERVIEW_SOURCES; s = s->next) {
        const struct source_runs *source = s->data;
        json_array_append_new(listed, json_pack("{sI, sI}", "id", (json_int_t)source->id, "runs",
                                                (json_int_t)source->runs));
    }
    return listed;
}

static json_t *describe_time(const struct run_overview *run_overview, int64_t microseconds)
{
    if (run_overview->last_finished == RUN_NO_TIME)
        return json_null();
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(microseconds / G_USEC_PER_SEC);
    g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;
    return text ? json_string(text) : json_null();
}

char *run_overview_finish(struct run_overview *run_overview, PGconn *db,
                          const struct run_query *query, struct error *err)
{
    json_auto_t *flaky_tasks = flakiest_tasks(run_overview);
    struct run_query of_flaky = {query->benchmark, query->agent, query->filter, flaky_tasks};
    json_t *flaky = trajectories_describe(db, &of_flaky, err);
    if (!flaky)
        return NULL;

    g_autoptr(GList) tasks = g_list_sort(g_hash_table_get_values(run_overview->tasks), by_name);
    json_t *outcomes = json_object();
    for (const GList *t = tasks; t; t = t->next) {
        const struct task *task = t->data;
        json_object_set_new(outcomes, task->name, describe_outcomes(task));
    }
    json_auto_t *document =
        json_pack("{so, so, so, so, sI, so}", "outcomes", outcomes, "flaky", flaky,
                  "first_finished_at", describe_time(run_overview, run_overview->first_finished),
                  "last_finished_at", describe_time(run_overview, run_overview->last_finished),
                  "source_count", (json_int_t)g_hash_table_size(run_overview->sources), "sources",
                  describe_sources(run_overview));
    return json_to_text(document);
}
