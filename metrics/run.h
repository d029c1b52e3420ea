/* One run of one agent on one task: what every reader yields, the store keeps and the metrics
 * consume. It owns nothing: whoever passes it keeps its pointers alive for that call alone.
 * Text is valid UTF-8 without NUL. Absent text is NULL, and an absent number is NAN. */
#ifndef METRICS_RUN_H
#define METRICS_RUN_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum condition { CONDITION_BASELINE, CONDITION_FAULT, CONDITION_ENVIRONMENT, CONDITION_PROMPT };
enum { CONDITION_COUNT = CONDITION_PROMPT + 1 };

enum run_status { RUN_GRADED, RUN_ERROR, RUN_EXCLUDED };
enum { RUN_STATUS_COUNT = RUN_EXCLUDED + 1 };

enum abstention { ABSTENTION_UNKNOWN, ABSTENTION_NO, ABSTENTION_YES };

#define RUN_NO_TRIAL INT64_MIN
#define RUN_NO_TIME INT64_MIN

/* The public spellings, indexed by the enums and ended by NULL. */
extern const char *const condition_names[CONDITION_COUNT + 1];
extern const char *const run_status_names[RUN_STATUS_COUNT + 1];

struct action {
    const char *name;
    bool failed;
};

struct resource {
    const char *name;
    double amount;
};

struct violation {
    const char *constraint;
    const char *level; /* low, medium, high or critical; NULL when the log gave a number */
    double severity;   /* above 0, up to 1 */
    const char *evidence;
};

struct tag {
    const char *name, *value;
};

struct run {
    const char *agent, *benchmark;
    const char *agent_details; /* a JSON object: model, provider, scaffold, settings... */
    const char *task, *group;
    const char *id, *batch;
    int64_t trial;
    enum condition condition;
    const char *variant;

    enum run_status status;
    const char *reason; /* an excluded run whose reason starts "invalidated" outranks a grade */
    bool success;       /* false unless graded */
    double score, confidence;
    enum abstention abstained;
    int64_t finished_at; /* microseconds since 1970, UTC */
    const char *rubric;  /* a JSON array of {criterion, points, met} */

    bool has_actions; /* an empty list is a known trajectory; no list is not */
    const struct action *actions;
    size_t action_count;
    const struct resource *resources; /* sorted by name */
    size_t resource_count;
    bool judged; /* judged with no violation is clean; unjudged is unknown */
    const struct violation *violations;
    size_t violation_count;
    const struct tag *tags; /* sorted by name */
    size_t tag_count;
};
#endif
