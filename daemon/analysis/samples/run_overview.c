#include "daemon/analysis/samples/run_overview.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/samples/trajectories.h"
#include "daemon/analysis/stored/layouts.h"
#include "metrics/order.h"

struct task {
    char *name;
    GArray *marks;
    size_t runs, successes;  /* graded and error runs at baseline */
    size_t passing, failing; /* baseline runs with actions */
};

struct overview_builder {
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

struct overview_builder *overview_builder_new(void)
{
    struct overview_builder *builder = g_new(struct overview_builder, 1);
    *builder = (struct overview_builder){
        .tasks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_task),
        .sources = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .first_finished = INT64_MAX,
        .last_finished = RUN_NO_TIME,
    };
    return builder;
}

void overview_builder_free(struct overview_builder *builder)
{
    g_hash_table_unref(builder->tasks);
    g_hash_table_unref(builder->sources);
    g_free(builder);
}

static struct task *task_named(struct overview_builder *builder, const char *name)
{
    struct task *task = g_hash_table_lookup(builder->tasks, name);
    if (!task) {
        task = g_new(struct task, 1);
        *task = (struct task){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(struct run_mark))};
        g_hash_table_insert(builder->tasks, task->name, task);
    }
    return task;
}

static void count_source(struct overview_builder *builder, int64_t id)
{
    struct run_source *source = g_hash_table_lookup(builder->sources, &id);
    if (!source) {
        source = g_memdup2(&(struct run_source){id}, sizeof *source);
        g_hash_table_add(builder->sources, source);
    }
    source->runs++;
}

struct run_mark run_mark_of(const struct run *run)
{
    static const char letters[RUN_STATUS_COUNT] = {[RUN_GRADED] = OUTCOME_FAILED,
                                                   [RUN_ERROR] = OUTCOME_ERROR,
                                                   [RUN_EXCLUDED] = OUTCOME_EXCLUDED,
                                                   [RUN_PENDING] = OUTCOME_PENDING};
    return (struct run_mark){run->trial, run->finished_at, (char)run->condition,
                             run->success ? OUTCOME_PASSED : letters[run->status]};
}

void overview_builder_add(struct overview_builder *builder, const struct run *run,
                          struct run_origin origin)
{
    struct task *task = task_named(builder, run->task);
    struct run_mark mark = run_mark_of(run);

    g_array_append_val(task->marks, mark);
    if (run->condition == CONDITION_BASELINE &&
        (run->status == RUN_GRADED || run->status == RUN_ERROR)) {
        task->runs++;
        task->successes += mark.letter == OUTCOME_PASSED;
    }
    if (trajectories_take(run))
        *(run->success ? &task->passing : &task->failing) += 1;
    count_source(builder, origin.source_id);
    if (run->finished_at != RUN_NO_TIME) {
        builder->first_finished = MIN(builder->first_finished, run->finished_at);
        builder->last_finished = MAX(builder->last_finished, run->finished_at);
    }
}

static int by_name(const void *one, const void *other)
{
    return strcmp(((const struct task *)one)->name, ((const struct task *)other)->name);
}

int run_marks_compare(const void *one, const void *other)
{
    const struct run_mark *a = one, *b = other;
    return COMPARE(a->condition, b->condition) ?: COMPARE(a->trial, b->trial)
           ?: COMPARE(a->finished_at, b->finished_at) ?: COMPARE(a->letter, b->letter);
}

static struct task_outcomes outcomes_of(const struct task *task, struct arena *arena)
{
    struct task_outcomes outcomes = {task->name};
    g_autoptr(GString) letters = g_string_new(NULL);

    g_array_sort(task->marks, run_marks_compare);
    const struct run_mark *marks = (const struct run_mark *)task->marks->data;
    for (size_t i = 0; i < task->marks->len; i++) {
        g_string_append_c(letters, marks[i].letter);
        if (i + 1 < task->marks->len && marks[i + 1].condition == marks[i].condition)
            continue;
        outcomes.letters[(int)marks[i].condition] = arena_text(arena, letters->str);
        g_string_truncate(letters, 0);
    }
    return outcomes;
}

static void list_outcomes(const struct overview_builder *builder, struct run_overview *overview,
                          struct arena *arena)
{
    g_autoptr(GList) tasks = g_list_sort(g_hash_table_get_values(builder->tasks), by_name);
    struct task_outcomes *outcomes =
        ARENA_ARRAY(arena, struct task_outcomes, g_hash_table_size(builder->tasks));

    overview->outcomes = outcomes;
    for (const GList *t = tasks; t; t = t->next)
        outcomes[overview->task_count++] = outcomes_of(t->data, arena);
}

/* How far from an even split; a card's grid has the same order. */
static double lean_of(const struct task *task)
{
    return task->runs ? fabs(2.0 * task->successes - task->runs) / task->runs : INFINITY;
}

static int by_evenness(const void *one, const void *other)
{
    const struct task *a = one, *b = other;
    return COMPARE(lean_of(a), lean_of(b)) ?: by_name(a, b);
}

static size_t choose_flaky_tasks(const struct overview_builder *builder, struct flaky_task *flaky)
{
    g_autoptr(GList) tasks = g_list_sort(g_hash_table_get_values(builder->tasks), by_evenness);
    size_t count = 0;

    for (const GList *t = tasks; t && count < OVERVIEW_FLAKY_TASKS; t = t->next) {
        const struct task *task = t->data;
        if (task->passing && task->failing)
            flaky[count++] = (struct flaky_task){task->name};
    }
    return count;
}

static int by_runs(const void *one, const void *other)
{
    const struct run_source *a = one, *b = other;
    return COMPARE(b->runs, a->runs) ?: COMPARE(b->id, a->id);
}

static size_t choose_sources(const struct overview_builder *builder, struct run_source *chosen)
{
    g_autoptr(GList) sources = g_list_sort(g_hash_table_get_keys(builder->sources), by_runs);
    size_t count = 0;

    for (const GList *s = sources; s && count < OVERVIEW_SOURCES; s = s->next)
        chosen[count++] = *(const struct run_source *)s->data;
    return count;
}

static const char *time_text(int64_t microseconds, struct arena *arena)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(microseconds / G_USEC_PER_SEC);
    g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;
    return arena_text(arena, text);
}

GBytes *overview_builder_finish(struct overview_builder *builder, PGconn *db,
                                const struct run_query *query, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    struct flaky_task flaky[OVERVIEW_FLAKY_TASKS];
    struct run_source sources[OVERVIEW_SOURCES];
    struct run_overview overview = {
        .flaky = flaky,
        .flaky_count = choose_flaky_tasks(builder, flaky),
        .all_sources = g_hash_table_size(builder->sources),
        .sources = sources,
        .source_count = choose_sources(builder, sources),
    };

    if (!trajectories_find(db, query, flaky, overview.flaky_count, arena, err))
        return NULL;
    list_outcomes(builder, &overview, arena);
    if (builder->last_finished != RUN_NO_TIME) {
        overview.first_finished_at = time_text(builder->first_finished, arena);
        overview.last_finished_at = time_text(builder->last_finished, arena);
    }
    return codec_encode(layout_run_overview, &overview);
}
