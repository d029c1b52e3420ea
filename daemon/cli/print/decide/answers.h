/* The answers of the deciding commands, written to standard output. docs/deciding.md gives the
 * members of the JSON. */
#ifndef CLI_PRINT_DECIDE_ANSWERS_H
#define CLI_PRINT_DECIDE_ANSWERS_H
#include "daemon/analysis/decide/agents.h"
#include "daemon/analysis/decide/compare.h"
#include "daemon/analysis/decide/explain/explain.h"
#include "daemon/analysis/decide/gate/gate.h"
#include "daemon/analysis/decide/history.h"
#include "daemon/analysis/decide/plan.h"

void compare_print_text(const struct compare_answer *answer);
void compare_print_json(const struct compare_answer *answer);

void gate_print_text(const struct gate_answer *answer);
void gate_print_markdown(const struct gate_answer *answer);
void gate_print_junit(const struct gate_answer *answer);
void gate_print_json(const struct gate_answer *answer);

void plan_print_text(const struct plan_answer *answer);
void plan_print_json(const struct plan_answer *answer);

void explain_print_text(const struct explain_answer *answer);
void explain_print_json(const struct explain_answer *answer);

/* Of the latest `limit` builds. */
void history_print_text(const struct history_answer *answer, size_t limit);
void history_print_json(const struct history_answer *answer, size_t limit);

void agent_print_text(const struct agent_info *agent);
void agent_print_json(const struct agent_info *agent);
/* Of an array of struct agent_info. */
void agents_print_text(const GPtrArray *agents);
void agents_print_json(const GPtrArray *agents);
#endif
