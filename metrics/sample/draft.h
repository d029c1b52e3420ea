/* A sample in the making: add.c collects the runs, and finish.c puts them in order.
 */
#ifndef METRICS_SAMPLE_DRAFT_H
#define METRICS_SAMPLE_DRAFT_H
#include "metrics/sample/data.h"
#include "metrics/sample/name_table.h"

struct draft_amount {
    const struct word *resource;
    double value;
};

struct draft_violation {
    const struct word *constraint;
    uint8_t level;
};

struct draft {
    double score, confidence, severity;
    uint64_t content; /* a hash of all that is kept, and of the task's name */
    const struct word *task, *variant;
    GBytes *trajectory; /* of a baseline success with actions, else NULL */
    uint32_t first_amount, amount_count, first_violation, violation_count, first_tag, tag_count;
    uint8_t condition, status, abstained;
    bool success, rubric;
};

struct sample_builder {
    struct name_table *tasks, *groups, *actions, *resources, *tags, *variants, *constraints;
    GHashTable *task_groups;  /* word to word */
    GHashTable *trajectories; /* the set of distinct ones */
    GArray *drafts, *amounts, *violations;
    GPtrArray *tag_words;
    struct attribution attribution;
};
#endif
