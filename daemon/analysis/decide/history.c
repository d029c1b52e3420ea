#include "daemon/analysis/decide/history.h"

#include "daemon/analysis/builds/listing.h"
#include "daemon/analysis/builds/stored_builds.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/base/texts.h"
#include "embedded.h"

/* The window has no say in a build's figures, so it is not among their adjustments. */
static bool load_labels(PGconn *db, struct history_answer *answer, struct arena *arena,
                        struct error *err)
{
    enum { DETAILS, SECTION };
    g_autoptr(PGresult) row =
        db_query(db, sql_decide_labels, DB_ARGS(answer->benchmark, answer->agent), err);
    if (!row)
        return false;

    json_auto_t *details = json_loads(PQgetvalue(row, 0, DETAILS), 0, NULL);
    json_auto_t *section = json_loads(PQgetvalue(row, 0, SECTION), 0, NULL);
    g_autoptr(GPtrArray) no_notes = g_ptr_array_new();
    struct benchmark_method *configured = benchmark_method_new(NULL, section, err);
    struct agent_details known = agent_details_of(details);
    if (!configured)
        return false;
    answer->simulated = agent_is_simulated(&known);
    answer->adjustments =
        benchmark_method_describe(configured, answer->benchmark, no_notes, arena).adjustments;
    benchmark_method_free(configured);
    return true;
}

/* Keeps the builds that have a run of what follows the @. */
static bool keep_selected(PGconn *db, const char *selector, struct history_answer *answer,
                          struct arena *arena, struct error *err)
{
    struct run_query query = {answer->benchmark, answer->agent};
    struct build *kept = ARENA_ARRAY(arena, struct build, answer->builds.count);
    struct build_listing selected;
    size_t count = 0;

    if (!builds_select(db, &query, &selector, arena, err) ||
        !builds_list(db, &query, &selected, arena, err))
        return false;
    const char *const *names = builds_choose(selected, 0, selected.count, arena).builds;
    for (size_t i = 0; i < answer->builds.count; i++) {
        if (texts_contain(names, answer->builds.items[i].name))
            kept[count++] = answer->builds.items[i];
    }
    answer->builds = (struct builds){kept, count};
    return true;
}

bool decide_history(PGconn *db, const char *benchmark, struct agent_name agent,
                    struct history_answer *answer, struct arena *arena, struct error *err)
{
    *answer = (struct history_answer){agent.agent, benchmark};
    if (!builds_load(db, benchmark, agent.agent, &answer->builds, arena, err))
        return false;
    if (answer->builds.count == 0)
        return error_set(err, ERR_USAGE, "all runs of '%s' on '%s' have been retracted",
                         agent.agent, benchmark);
    return load_labels(db, answer, arena, err) &&
           (!agent.selector || keep_selected(db, agent.selector, answer, arena, err));
}
