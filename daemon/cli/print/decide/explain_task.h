/* The parts of explain's text that tell of one task or one run. */
#ifndef CLI_PRINT_DECIDE_EXPLAIN_TASK_H
#define CLI_PRINT_DECIDE_EXPLAIN_TASK_H
#include "daemon/analysis/decide/explain/result_runs.h"

struct explain_view {
    bool in_full;
    char *directory; /* that all sources share, ending in a slash; may be empty */
};

/* What the failing runs have in common, such as "is not called". */
const char *explain_spell_sign(bool is_error, bool with_failure);

/* Its trial, file and line. */
void explain_print_origin(const struct explain_view *view, const char *label,
                          const struct run_note *run);
/* The command that shows the run. */
void explain_print_key(const struct run_note *run);

/* What sets its failing runs apart, and then its runs. */
void explain_print_task(const struct explain_view *view, const struct task_runs *task,
                        const struct contrast *contrast);
#endif
