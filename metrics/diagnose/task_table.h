/* The samples of a benchmark arranged by task. For the files of the task audit alone. */
#ifndef METRICS_DIAGNOSE_TASK_TABLE_H
#define METRICS_DIAGNOSE_TASK_TABLE_H
#include "metrics/diagnose/task_audit.h"
#include "metrics/sample/data.h"

/* One agent's baseline runs of one task, of which at least one counts. */
struct task_cell {
    size_t agent;
    const struct sample_task *task;
    struct pass_count count;
};

struct task_row {
    struct audited_task found;
    struct task_cell *cells; /* found.agents of them */
};

struct task_table {
    const struct sample *const *samples;
    size_t agent_count;
    struct task_row *rows; /* by name */
    size_t row_count;
};

/* Each sets its members of the rows' `found`. */
void task_table_find_inverted(struct task_table *table);
void task_table_find_quick_passes(struct task_table *table);
#endif
