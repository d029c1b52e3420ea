/* What a sample_builder holds: add.c collects the runs, and finish.c puts them in order. */
#ifndef METRICS_SAMPLE_BUILDER_H
#define METRICS_SAMPLE_BUILDER_H
#include "metrics/sample/data.h"
#include "metrics/sample/name_table.h"
#include "metrics/sample/random_labels.h"

struct added_amount {
    const struct interned *resource;
    double value;
};

struct added_violation {
    const struct interned *constraint;
    uint8_t level;
};

struct added_run {
    double score, confidence, severity;
    uint64_t content; /* a hash of all that is kept, and of the task's name */
    const struct interned *task, *variant;
    GBytes *trajectory; /* of a baseline success with actions, else NULL */
    uint32_t first_amount, amount_count, first_violation, violation_count, first_tag, tag_count;
    uint8_t condition, status, abstained;
    bool success, rubric;
    uint8_t judge, label; /* these three are set last, and are no part of `content` */
    bool has_unused_label;
};

struct sample_builder {
    struct name_table *tasks, *groups, *actions, *resources, *tags, *variants, *constraints;
    GHashTable *task_groups;  /* a task to its group */
    GHashTable *trajectories; /* the set of distinct ones */
    GArray *runs, *amounts, *violations, *label_candidates;
    GPtrArray *tag_names;
    struct attribution attribution;
};
#endif
