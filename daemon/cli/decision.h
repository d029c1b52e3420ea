/* What compare, gate, plan and explain share: loading their agents, and the parts that their
 * answers have in common. */
#ifndef CLI_DECISION_H
#define CLI_DECISION_H
#include "daemon/analysis/decide/decide.h"
#include "daemon/cli/command.h"
#include "daemon/cli/print/number_text.h"

/* clang-format off */
#define OPTION_BENCHMARK {"benchmark", "NAME", "may be left out when only one fits"}
/* clang-format on */

/* Loads one or two agents (`other` may be NULL) with fresh samples, and leaves a read-only
 * transaction open until decision_close(). */
struct decision_input *decision_open(struct invocation *call, const char *agent, const char *other,
                                     struct error *err);
void decision_close(struct decision_input *input);

/* Reads --metric; leaves *metric alone when it was not given. */
bool decision_metric(const struct invocation *call, enum metric *metric,
                     struct error *err) MUST_CHECK;

/* Prints the document as JSON or through `print`, and releases it. NULL is trouble. */
enum exit_status decision_print(const struct invocation *call, json_t *document,
                                void (*print)(const json_t *document));

/* "a (simulated): 50 tasks, 200 runs, 3 of them errors" for one of `results`. The caller frees it.
 */
char *decision_spell_result(const json_t *result);
/* Each of `results`, and then `adjustments`: what to know before reading any number. */
void decision_print_context(const json_t *document);
void decision_print_notes(const json_t *document);
#endif
