/* What a sample holds. For metrics/ alone. */
#ifndef METRICS_SAMPLE_DATA_H
#define METRICS_SAMPLE_DATA_H
#include "metrics/sample/sample.h"
#include "metrics/sample/trajectory.h"

enum { NO_VARIANT = UINT8_MAX };
#define NO_RESOURCE UINT32_MAX

struct amount {
    uint32_t resource;
    double value;
};

/* A run's worst violation of one constraint. */
struct sample_violation {
    uint8_t constraint, level;
};

/* What is kept of a run. An excluded or pending one keeps only its condition, variant and tags. */
struct sample_run {
    double score;                 /* of a graded baseline run, else NAN; a boolean scores 0 or 1 */
    double confidence;            /* or NAN */
    double severity;              /* of the worst violation; 0 when clean, NAN when not judged */
    struct similarity similarity; /* of a baseline success to the task's earlier ones */
    uint64_t tags;                /* bit i stands for sample.tags[i] */
    uint32_t first_amount, amount_count; /* of a baseline run */
    uint32_t first_violation;
    uint8_t violation_count;
    uint8_t condition, status, abstained, variant;
    bool success, rubric;
    /* Of enum label: the judge's grade, where people could label the run, and their label, where
     * it is one of a random sample. */
    uint8_t judge, label;
    bool has_unused_label;
};

/* The similarity within one tag value, where only some of a task's trajectories carry it. */
struct tag_similarity {
    uint32_t tag;
    struct similarity similarity;
};

struct sample_task {
    const char *name, *group;
    /* Condition c has the runs from first[c] up to first[c + 1]. They are shuffled by their
     * content, so the first few are a fair draw and are the same whatever order they came in. */
    uint32_t first[CONDITION_COUNT + 1];
    uint32_t first_split, split_count;
};

/* Sorted names; a tag or a variant (named for its condition) also has a value. */
struct labels {
    const char **names, **values; /* ended by NULL */
    size_t count, left_out;
};

struct sample {
    GStringChunk *text;
    struct labels resources, tags, variants, constraints;
    struct sample_task *tasks; /* by name */
    size_t task_count;
    struct sample_run *runs;
    size_t run_count;
    bool has_labels; /* used or not */
    struct attribution attribution;
    GArray *amounts, *violations, *splits; /* of amount, sample_violation and tag_similarity */
};

/* With no labels, tasks or runs yet. */
struct sample *sample_new(void);
void labels_init(struct labels *labels, size_t count, size_t left_out);
/* Its number, or -1. `value` is NULL where the labels have none. */
int labels_find(const struct labels *labels, const char *name, const char *value);

/* NULL, and NO_RESOURCE, when the sample has none of this name. */
const struct sample_task *sample_find_task(const struct sample *sample, const char *name);
uint32_t sample_find_resource(const struct sample *sample, const char *name);

/* NAN when the run does not record it. */
double sample_amount(const struct sample *sample, const struct sample_run *run, uint32_t resource);
#endif
