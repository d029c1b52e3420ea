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

/* An error counts as a failure. An excluded run is in no metric, nor is one that awaits a grade. */
enum run_status { RUN_GRADED, RUN_ERROR, RUN_EXCLUDED, RUN_PENDING };
enum { RUN_STATUS_COUNT = RUN_PENDING + 1 };

static inline bool run_status_is_measured(enum run_status status)
{
    return status == RUN_GRADED || status == RUN_ERROR;
}

/* An invalidated version of a run outranks a graded one: for good, or until a later attempt. */
enum invalidation { INVALIDATION_NONE, INVALIDATION_FINAL, INVALIDATION_UNTIL_RETRIED };
enum { INVALIDATION_COUNT = INVALIDATION_UNTIL_RETRIED + 1 };

enum abstention { ABSTENTION_UNKNOWN, ABSTENTION_NO, ABSTENTION_YES };

#define RUN_NO_TRIAL INT64_MIN
#define RUN_NO_TIME INT64_MIN

/* The public spellings, indexed by the enums and ended by NULL. */
extern const char *const condition_names[CONDITION_COUNT + 1];
extern const char *const run_status_names[RUN_STATUS_COUNT + 1];
extern const char *const invalidation_names[INVALIDATION_COUNT + 1];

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

/* The annotator that stands for the harness's own log. */
#define ANNOTATOR_LOG "log"

enum credited_field {
    CREDITED_SUCCESS,
    CREDITED_SCORE,
    CREDITED_CONFIDENCE,
    CREDITED_ABSTAINED,
    CREDITED_VIOLATIONS,
    CREDITED_TAGS,
    CREDITED_LABELS,
};
enum { CREDITED_FIELD_COUNT = CREDITED_LABELS + 1 };
extern const char *const credited_field_names[CREDITED_FIELD_COUNT + 1];

/* Who gave a field of a run. */
struct credit {
    enum credited_field field;
    const char *annotator;
    const char *method; /* what one of relix's judges checked, and how; NULL for any other */
};

/* What most of the people who looked at a run say of its success. */
enum label { LABEL_NONE, LABEL_FAIL, LABEL_TIE, LABEL_PASS };

/* In place of a sheet's seed: the user says that the run was picked at random. */
#define SEED_DECLARED (-1)

/* A graded baseline run, in a result where people labelled a random sample of those. */
struct labelling {
    uint64_t key;      /* tells it from the result's other runs */
    bool judge_passes; /* its grade without those people */
    enum label label;
    int64_t seed; /* of the sheet that its label came on */
};

struct run {
    const char *agent, *benchmark;
    const char *agent_details; /* a JSON object: model, provider, scaffold, settings... */
    const char *agent_version; /* the member `version` of agent_details */
    const char *task, *group;
    const char *task_released; /* the day on which the task became public, as 2024-08-01 */
    const char *id, *batch;
    int64_t trial;
    enum condition condition;
    const char *variant;

    enum run_status status;
    enum invalidation invalidation; /* none unless excluded */
    const char *reason;             /* why it has no grade */
    bool success;                   /* false unless graded */
    double score, confidence;
    enum abstention abstained;
    int64_t finished_at; /* microseconds since 1970, UTC */
    int64_t task_count;  /* of the set, where its log leaves some tasks out; otherwise 0 */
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
    const struct credit *credits; /* of a stored run; a field that has none is the log's */
    size_t credit_count;
    const struct labelling *labelling; /* of a stored run; NULL for most */

    /* A JSON object {messages, grader_notes, tools}, in which `tools` names the tools offered.
     * It is NULL unless transcripts were asked for, and is no part of what the run says. */
    const char *transcript;
    /* The same run as the release that stored format 1 read it from this log, where that differs
     * in more than its details. By it the store knows a run that it has from that release. */
    const struct run *former;
};
#endif
