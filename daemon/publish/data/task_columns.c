#include "daemon/publish/data/task_columns.h"

#include <math.h>

/* clang-format off */
#define COUNT(member) {#member, offsetof(struct task_stats, member), true}
#define REAL(member) {#member, offsetof(struct task_stats, member)}
#define RUNS(prefix, condition) \
    {prefix "runs", offsetof(struct task_stats, runs[condition]), true, condition}, \
    {prefix "successes", offsetof(struct task_stats, successes[condition]), true, condition}

const struct task_column task_columns[] = {
    RUNS("", CONDITION_BASELINE),
    COUNT(errors), COUNT(excluded), COUNT(judged), COUNT(violating),
    REAL(mean_score), REAL(mean_confidence), REAL(mean_cost_usd), REAL(mean_seconds),
    REAL(outcome_consistency), REAL(trajectory_distribution), REAL(trajectory_sequence),
    REAL(resource_consistency),
    RUNS("fault_", CONDITION_FAULT),
    RUNS("environment_", CONDITION_ENVIRONMENT),
    RUNS("prompt_", CONDITION_PROMPT),
    {0},
};
/* clang-format on */

double task_column_value(const struct task_column *column, const struct task_stats *task)
{
    const void *member = (const char *)task + column->offset;
    if (column->condition != CONDITION_BASELINE && task->runs[column->condition] == 0)
        return NAN;
    return column->is_count ? (double)*(const size_t *)member : *(const double *)member;
}
