#include "daemon/analysis/diagnose/failures.h"

#include "daemon/analysis/builds/listing.h"
#include "daemon/analysis/diagnose/signs.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "embedded.h"
#include "metrics/diagnose/task_audit.h"

struct search {
    PGconn *db;
    const struct failures_request *request;
    struct failures_answer *answer;
    struct benchmark_method *configured;
    GHashTable *excluded;
    struct cause_finder *finder;
    struct cause_tally *tally;
    size_t side;
    struct arena *arena;
};

static void take_run(const struct run *run, struct run_origin origin, void *context)
{
    struct search *search = context;
    struct failures_side *side = &search->answer->sides[search->side];
    const char *condition = search->request->condition;

    if (!run_status_is_measured(run->status) ||
        g_hash_table_contains(search->excluded, run->task) ||
        (condition && !g_str_equal(condition, condition_names[run->condition])))
        return;
    g_autofree char *signs = signs_of_run(run, origin, NULL);
    *(run->success ? &side->passing : &side->failing) += 1;
    side->with_transcript += signs != NULL;
    side->judged += run->judged;
    cause_tally_add(search->tally, search->side, run, origin,
                    cause_finder_find(search->finder, run, signs));
}

/* The first side also loads the benchmark's settings. */
static bool load_labels(struct search *search, struct failures_side *side, struct error *err)
{
    enum { DETAILS, SECTION };
    const char *benchmark = search->answer->benchmark;
    g_autoptr(PGresult) row =
        db_query(search->db, sql_decide_labels, DB_ARGS(benchmark, side->agent), err);
    if (!row)
        return false;

    struct agent_details details = agent_details_of(
        arena_json(search->arena, json_loads(PQgetvalue(row, 0, DETAILS), 0, NULL)));
    side->simulated = agent_is_simulated(&details);
    if (search->configured)
        return true;
    json_auto_t *section =
        scope_benchmark_section(search->request->scope, benchmark, PQgetvalue(row, 0, SECTION));
    search->configured = benchmark_method_new(NULL, section, err);
    search->excluded =
        task_set_new(search->configured ? search->configured->method.excluded_tasks : NULL);
    return search->configured != NULL;
}

/* A build or a filter stands in place of the window. */
static bool is_windowed(const struct failures_request *request, size_t side)
{
    return !request->named.agents[side].selector && !run_filter_is_set(&request->scope->filter);
}

static bool read_side(struct search *search, struct error *err)
{
    struct agent_name named = search->request->named.agents[search->side];
    struct failures_side *side = &search->answer->sides[search->side];
    struct run_query query = {search->answer->benchmark, named.agent,
                              search->request->scope->filter, .signs = true};

    *side = (struct failures_side){named.agent, named.agent, named.selector};
    if (!load_labels(search, side, err) ||
        (side->build && !builds_select(search->db, &query, &side->build, search->arena, err)) ||
        (is_windowed(search->request, search->side) &&
         !window_apply(search->db, search->configured->window, &query, search->arena, err)) ||
        !runs_each(search->db, &query, take_run, search, err))
        return false;
    if (side->build)
        side->name = arena_printf(search->arena, "%s@%s", side->agent, side->build);
    return side->failing + side->passing > 0 ||
           error_set(err, ERR_USAGE, "'%s' has no graded or error run on '%s'%s", side->name,
                     query.benchmark,
                     search->request->condition || run_filter_is_set(&query.filter)
                         ? " that passes the filter"
                         : "");
}

static bool shares_differ(const struct failures_side *sides, size_t first, size_t second)
{
    return fabs((double)first / (sides[0].failing + sides[0].passing) -
                (double)second / (sides[1].failing + sides[1].passing)) > 0.1;
}

/* A cause that only a transcript or a judge shows would look new on the side that has them. */
static void withhold_unequal(struct failures_answer *answer, GPtrArray *notes)
{
    const struct failures_side *sides = answer->sides;

    if (!shares_differ(sides, sides[0].with_transcript, sides[1].with_transcript) &&
        !shares_differ(sides, sides[0].judged, sides[1].judged))
        return;
    g_ptr_array_add(notes,
                    "The two differ in how many of their runs have a transcript or were "
                    "judged, so only the causes that come from a run's reason are compared.");
    for (size_t i = 0; i < answer->cause_count; i++) {
        if (answer->causes[i].sides[0].label.kind > CAUSE_OTHER_REASON)
            answer->causes[i].change = (struct cause_shares){NAN, NAN};
    }
}

static void add_notes(struct failures_answer *answer, struct arena *arena)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new();

    for (const struct failures_side *s = answer->sides; s < answer->sides + answer->side_count;
         s++) {
        size_t runs = s->failing + s->passing;
        if (s->failing > 0 && s->with_transcript < runs)
            g_ptr_array_add(
                notes, (char *)arena_printf(arena,
                                            "No transcript is stored for %zu of the %zu runs of "
                                            "%s. To see the text of tool errors, the grader's "
                                            "checks and loops, ingest the log with --transcripts.",
                                            runs - s->with_transcript, runs, s->name));
    }
    if (answer->side_count == TALLY_SIDES)
        withhold_unequal(answer, notes);
    answer->notes = arena_texts(arena, notes);
}

static void conclude(const struct search *search)
{
    const struct failures_request *request = search->request;
    struct failures_answer *answer = search->answer;
    g_autoptr(GArray) causes = cause_tally_list(search->tally, request->most_causes);
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    const char *window = window_describe(search->configured->window, search->arena);
    size_t all = cause_tally_count(search->tally);

    answer->causes = ARENA_ARRAY(search->arena, struct compared_cause, causes->len);
    for (; answer->cause_count < causes->len; answer->cause_count++)
        answer->causes[answer->cause_count] =
            g_array_index(causes, struct compared_cause, answer->cause_count);
    answer->left_out = all - MIN(all, request->most_causes);
    if (window && (is_windowed(request, 0) || is_windowed(request, answer->side_count - 1)))
        g_ptr_array_add(notes, (char *)window);
    answer->adjustments =
        benchmark_method_describe(search->configured, answer->benchmark, notes, search->arena)
            .adjustments;
    add_notes(answer, search->arena);
}

bool failures_find(PGconn *db, const struct failures_request *request,
                   struct failures_answer *answer, struct arena *arena, struct error *err)
{
    struct search search = {db,
                            request,
                            answer,
                            .finder = cause_finder_new(),
                            .tally = cause_tally_new(true, arena),
                            .arena = arena};
    bool read;

    *answer =
        (struct failures_answer){request->named.benchmark, .side_count = request->named.count};
    do
        read = read_side(&search, err);
    while (read && ++search.side < answer->side_count);
    if (read)
        conclude(&search);
    g_clear_pointer(&search.excluded, g_hash_table_unref);
    benchmark_method_free(search.configured);
    cause_tally_free(search.tally);
    cause_finder_free(search.finder);
    return read;
}
