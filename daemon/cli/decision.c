#include "daemon/cli/decision.h"

#include "daemon/analysis/builds/listing.h"
#include "daemon/analysis/decide/gate/requirement.h"
#include "daemon/analysis/decide/names.h"
#include "daemon/cli/session.h"

bool decision_resolve(struct invocation *call, const char *agent, const char *other,
                      struct named_runs *named, struct arena *arena, struct error *err)
{
    return session_connect(call, err) &&
           names_resolve(call->db, call_text(call, "benchmark"), agent, other, named, arena, err);
}

bool decision_find_runs(struct invocation *call, const char *typed, struct run_query *query,
                        struct arena *arena, struct error *err)
{
    struct named_runs named = {call_text(call, "benchmark")};
    struct agent_name *name = &named.agents[0];

    if (typed && !names_find_agent(call->db, named.benchmark, typed, name, arena, err))
        return false;
    if ((named.benchmark || name->selector) &&
        !names_resolve(call->db, named.benchmark, typed, NULL, &named, arena, err))
        return false;
    *query = (struct run_query){named.benchmark, name->agent, call->scope.filter};
    return !name->selector || builds_select(call->db, query, &name->selector, arena, err);
}

struct decision_input *decision_open(struct invocation *call, const char *agent, const char *other,
                                     struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    struct named_runs named;

    if (!decision_resolve(call, agent, other, &named, arena, err) ||
        !session_refresh_samples(call, named.benchmark, err) || !db_begin_reading(call->db, err))
        return NULL;
    struct decision_input *input = decision_input_open(call->db, &named, &call->scope, err);
    if (!input)
        db_end(call->db, false, err);
    return input;
}

struct decision_input *decision_load(struct invocation *call, const char *agent, const char *other,
                                     struct error *err)
{
    struct decision_input *input = decision_open(call, agent, other, err);
    if (input && !db_end(call->db, true, err))
        g_clear_pointer(&input, decision_input_free);
    return input;
}

bool decision_metric(const struct invocation *call, enum metric *metric, struct error *err)
{
    const char *name = call_text(call, "metric");
    return !name || requirement_parse_metric(name, metric, err);
}
