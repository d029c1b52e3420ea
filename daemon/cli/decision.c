#include "daemon/cli/decision.h"

#include "daemon/analysis/decide/gate/requirement.h"
#include "daemon/analysis/decide/names.h"
#include "daemon/cli/session.h"

struct decision_input *decision_open(struct invocation *call, const char *agent, const char *other,
                                     struct error *err)
{
    const char *const agents[] = {agent, other, NULL};
    if (!session_connect(call, err))
        return NULL;

    g_autofree char *benchmark =
        names_benchmark(call->db, call_text(call, "benchmark"), agents, err);
    if (!benchmark || !session_refresh_samples(call, benchmark, err) ||
        !db_begin_reading(call->db, err))
        return NULL;
    struct decision_input *input =
        decision_input_open(call->db, benchmark, agents, &call->scope, err);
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
