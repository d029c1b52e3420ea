/* Which agents are compared overall, and on which of their results. For overall.c alone. */
#ifndef METRICS_COMPARE_OVERALL_GROUPS_H
#define METRICS_COMPARE_OVERALL_GROUPS_H
#include "metrics/compare/overall.h"

struct grouped_agent {
    const struct overall_entry *entries; /* by benchmark */
    size_t count;
    bool *used;   /* by entry: its group is compared on that benchmark */
    size_t group; /* from 1, the first to be shown; 0 for an agent with no ranked result */
};

/* Sets `used` and `group`, which start as zeros. */
void overall_form_groups(struct grouped_agent *agents, size_t count);
#endif
