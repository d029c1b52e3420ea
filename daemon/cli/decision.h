/* What the commands compare, gate, plan, explain and history share: options, and loading their
 * agents. */
#ifndef CLI_DECISION_H
#define CLI_DECISION_H
#include "daemon/analysis/decide/decision_input.h"
#include "daemon/cli/command.h"

/* clang-format off */
#define OPTION_BENCHMARK {"benchmark", "NAME", "may be left out when only one fits"}
/* clang-format on */

/* Connects, and finds the published names of one or two agents and of their benchmark. */
bool decision_resolve(struct invocation *call, const char *agent, const char *other,
                      struct named_runs *named, struct arena *arena, struct error *err) MUST_CHECK;

/* For a command that may look at many results, inside a transaction. The query's agent is NULL when
 * none is typed, and its benchmark is NULL unless --benchmark or the agent's build names one. */
bool decision_find_runs(struct invocation *call, const char *typed, struct run_query *query,
                        struct arena *arena, struct error *err) MUST_CHECK;

/* Loads one or two agents (`other` may be NULL) with fresh samples. The caller frees it. */
struct decision_input *decision_load(struct invocation *call, const char *agent, const char *other,
                                     struct error *err);
/* The same, but on success it leaves its read-only transaction open, for the caller to end. */
struct decision_input *decision_open(struct invocation *call, const char *agent, const char *other,
                                     struct error *err);

/* Reads --metric; leaves *metric alone when it was not given. */
bool decision_metric(const struct invocation *call, enum metric *metric,
                     struct error *err) MUST_CHECK;
#endif
