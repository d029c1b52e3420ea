#include "daemon/analysis/samples/benchmark_samples.h"

#include <string.h>

#include "daemon/analysis/samples/reduce.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/store/wire.h"
#include "embedded.h"

enum {
    METHOD_SECTION,
    BENCHMARK_SECTION,
    KEY,
    AGENT,
    DETAILS,
    DIGEST,
    RUN_OVERVIEW,
    DIAGNOSIS,
    BYTES
};

static GBytes *copy_cell(const PGresult *rows, int row, int column)
{
    return g_bytes_new(PQgetvalue(rows, row, column), (size_t)PQgetlength(rows, row, column));
}

static bool read_stored(const PGresult *rows, int row, struct reduction *out)
{
    if (PQgetisnull(rows, row, BYTES))
        return false;
    out->sample =
        sample_decode(PQgetvalue(rows, row, BYTES), (size_t)PQgetlength(rows, row, BYTES));
    if (!out->sample)
        return false;
    out->runs = 1;
    out->digest = g_strdup(wire_text(rows, row, DIGEST));
    out->run_overview = copy_cell(rows, row, RUN_OVERVIEW);
    out->diagnosis = copy_cell(rows, row, DIAGNOSIS);
    return true;
}

static bool is_selected(const struct scope *scope, const char *benchmark)
{
    return scope->selected && g_str_equal(scope->selected->query.benchmark, benchmark);
}

/* A command's own config can set another window, or exclude other tasks, than the stored samples
 * were made under. */
static bool has_stored_settings(const struct benchmark_samples *loaded, const PGresult *rows)
{
    json_auto_t *section = json_loads(PQgetvalue(rows, 0, BENCHMARK_SECTION), 0, NULL);
    struct error unused;
    struct benchmark_method *stored = benchmark_method_new(NULL, section, &unused);
    const struct benchmark_method *own = loaded->configured;
    bool same = stored && stored->window.builds == own->window.builds &&
                stored->window.days == own->window.days &&
                g_strv_equal(stored->method.excluded_tasks, own->method.excluded_tasks);

    benchmark_method_free(stored);
    return same;
}

static bool read_runs(struct benchmark_samples *loaded, PGconn *db, const PGresult *rows, int row,
                      const struct scope *scope, struct reduction *out, struct error *err)
{
    struct run_query query = {loaded->benchmark, wire_text(rows, row, AGENT), scope->filter,
                              loaded->tasks};
    const char *const *excluded = loaded->configured->method.excluded_tasks;
    bool is_narrowed =
        run_filter_is_set(&scope->filter) || scope_selects(scope, query.benchmark, query.agent);

    if (!is_narrowed && has_stored_settings(loaded, rows) && read_stored(rows, row, out))
        return true;
    return window_apply_in_scope(db, loaded->configured->window, scope, &query, loaded->arena,
                                 err) &&
           reduce(db, &query, excluded, NULL, out, err);
}

static bool add_agent(struct benchmark_samples *loaded, PGconn *db, const PGresult *rows, int row,
                      const struct scope *scope, struct error *err)
{
    struct reduction reduction = {0};
    bool read = read_runs(loaded, db, rows, row, scope, &reduction, err);

    if (read && reduction.runs > 0) {
        loaded->samples[loaded->count] = g_steal_pointer(&reduction.sample);
        loaded->agents[loaded->count++] = (struct sampled_agent){
            arena_text(loaded->arena, wire_text(rows, row, AGENT)),
            agent_details_of(
                arena_json(loaded->arena, json_loads(PQgetvalue(rows, row, DETAILS), 0, NULL))),
            arena_text(loaded->arena, reduction.digest), g_steal_pointer(&reduction.run_overview),
            g_steal_pointer(&reduction.diagnosis)};
    }
    reduction_clear(&reduction);
    return read;
}

static bool take_settings(struct benchmark_samples *loaded, const PGresult *rows,
                          const struct scope *scope, struct error *err)
{
    json_auto_t *method = scope_method_section(scope, loaded->method_section);
    json_auto_t *section =
        scope_benchmark_section(scope, loaded->benchmark, PQgetvalue(rows, 0, BENCHMARK_SECTION));

    loaded->configured = benchmark_method_new(method, section, err);
    return loaded->configured != NULL;
}

static void share_method(struct benchmark_samples *loaded)
{
    loaded->shared = shared_method_new(&loaded->configured->method, loaded->samples, loaded->count);
    loaded->method = loaded->shared->method;
    loaded->bootstrap = bootstrap_new(loaded->benchmark, &loaded->method);
}

#define NOTE(...) g_ptr_array_add(notes, (char *)arena_printf(loaded->arena, __VA_ARGS__))

static bool describe(struct benchmark_samples *loaded, PGconn *db, const struct scope *scope,
                     struct error *err)
{
    const struct run_filter *filter = &scope->filter;
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    struct filtered_counts counts = {0};

    if (is_selected(scope, loaded->benchmark))
        NOTE("Only runs of %s@%s.", scope->selected->query.agent, scope->selected->build);
    else if (!run_filter_is_set(filter))
        loaded->window = window_describe(loaded->configured->window, loaded->arena);
    if (loaded->window)
        g_ptr_array_add(notes, (char *)loaded->window);
    if (filter->batch)
        NOTE("Only runs of the batch %s.", filter->batch);
    if (filter->since)
        NOTE("Only runs finished since %s.", filter->since);
    if (filter->until)
        NOTE("Only runs finished before %s.", filter->until);
    if (filter->tasks_since)
        NOTE("Only tasks released on %s or later.", filter->tasks_since);
    if (filter->tasks_until)
        NOTE("Only tasks released on %s or earlier.", filter->tasks_until);
    if (run_filter_needs(filter) &&
        !runs_count_filtered(db, &(struct run_query){loaded->benchmark, NULL, *filter}, &counts,
                             err))
        return false;
    loaded->untimed_runs = counts.untimed;
    if (counts.untimed)
        NOTE("Runs left out for having no %s: %zu.", run_filter_needs(filter), counts.untimed);
    loaded->description =
        benchmark_method_describe(loaded->configured, loaded->benchmark, notes, loaded->arena);
    loaded->description.resources = (const char *const *)loaded->shared->resources;
    return true;
}

static bool choose_tasks(struct benchmark_samples *loaded, PGconn *db,
                         const struct run_filter *filter, struct error *err)
{
    if (!filter->tasks_since && !filter->tasks_until)
        return true;
    json_t *tasks = runs_tasks_in_window(db, loaded->benchmark, filter, err);
    loaded->tasks = tasks ? arena_json(loaded->arena, tasks) : NULL;
    return tasks != NULL;
}

static bool fill(struct benchmark_samples *loaded, PGconn *db, const struct scope *scope,
                 struct error *err)
{
    const char *filtered = run_filter_is_set(&scope->filter) ? "true" : "false";
    g_autoptr(PGresult) rows =
        db_query_binary(db, sql_analysis_load_samples,
                        DB_ARGS(loaded->benchmark, filtered, formula_version), NULL, err);
    if (!rows)
        return false;
    loaded->method_section = arena_text(loaded->arena, wire_text(rows, 0, METHOD_SECTION));
    if (!take_settings(loaded, rows, scope, err) || !choose_tasks(loaded, db, &scope->filter, err))
        return false;
    loaded->key = arena_text(loaded->arena, wire_text(rows, 0, KEY));
    loaded->agents = ARENA_ARRAY(loaded->arena, struct sampled_agent, PQntuples(rows));
    loaded->samples = ARENA_ARRAY(loaded->arena, const struct sample *, PQntuples(rows));
    for (int row = 0; row < PQntuples(rows) && !PQgetisnull(rows, row, AGENT); row++) {
        if (!add_agent(loaded, db, rows, row, scope, err))
            return false;
    }
    share_method(loaded);
    return describe(loaded, db, scope, err);
}

struct benchmark_samples *benchmark_samples_load(PGconn *db, const char *benchmark,
                                                 const struct scope *scope, struct error *err)
{
    struct benchmark_samples *loaded = g_new0(struct benchmark_samples, 1);
    loaded->arena = arena_new();
    loaded->benchmark = arena_text(loaded->arena, benchmark);
    if (!fill(loaded, db, scope, err))
        g_clear_pointer(&loaded, benchmark_samples_free);
    return loaded;
}

void benchmark_samples_free(struct benchmark_samples *loaded)
{
    if (!loaded)
        return;
    for (size_t i = 0; i < loaded->count; i++) {
        g_bytes_unref(loaded->agents[i].run_overview);
        g_bytes_unref(loaded->agents[i].diagnosis);
        sample_free((struct sample *)loaded->samples[i]);
    }
    g_clear_pointer(&loaded->bootstrap, bootstrap_free);
    shared_method_free(loaded->shared);
    benchmark_method_free(loaded->configured);
    arena_free(loaded->arena);
    g_free(loaded);
}

bool benchmark_samples_find(const struct benchmark_samples *loaded, const char *agent,
                            size_t *place)
{
    for (*place = 0; *place < loaded->count; ++*place) {
        if (strcmp(loaded->agents[*place].name, agent) == 0)
            return true;
    }
    return false;
}
