/* Why a benchmark's agents fail, and what is wrong with its tasks. */
#ifndef ANALYSIS_FIGURES_DIAGNOSIS_H
#define ANALYSIS_FIGURES_DIAGNOSIS_H
#include "daemon/base/arena.h"

enum { DIAGNOSIS_EXAMPLES = 3, DIAGNOSIS_CAUSES = 30, DIAGNOSIS_TASK_PAGES = 200 };

enum cause_kind {
    CAUSE_TIMEOUT,
    CAUSE_LIMIT,
    CAUSE_CRASH,
    CAUSE_GRADER,
    CAUSE_ENVIRONMENT,
    CAUSE_OTHER_REASON, /* this and those above come from the run's `reason` */
    CAUSE_TOOL_ERROR,
    CAUSE_FAILED_CHECK,
    CAUSE_LOOP,
    CAUSE_GAVE_UP,
    CAUSE_VIOLATION,
    CAUSE_UNKNOWN, /* a failing run shows none of the others */
};
extern const char *const cause_kind_names[CAUSE_UNKNOWN + 2];

struct cause_label {
    enum cause_kind kind;
    const char *name; /* the tool or the constraint; may be NULL */
    const char *text; /* from the run's reason, rubric or transcript, so never public; or NULL */
    bool from_transcript;
};

/* "a tool error in search", and after a colon the text, if it has one. The caller frees it. */
char *cause_phrase(const struct cause_label *label);

/* How common a cause is in two groups of runs, within the tasks and conditions that have both. */
struct cause_shares {
    double first, second; /* NAN when there is no such task */
    bool beyond_chance;
};

struct cause {
    struct cause_label label;
    size_t failing, passing;     /* the runs that show it */
    size_t tasks;                /* of the failing ones */
    struct cause_shares shares;  /* in failing runs, and in passing ones */
    const char *const *examples; /* the run_keys of failing runs, each of another task */
};

/* The most failing runs first, but CAUSE_UNKNOWN last. A run counts under each that it shows. */
struct causes {
    const struct cause *items;
    size_t count;
};

/* Of one result's graded and error runs, in all conditions. Each list has at most DIAGNOSIS_CAUSES,
 * and CAUSE_UNKNOWN. */
struct failures {
    const char *agent;
    size_t failing, passing;
    struct causes causes;
    struct causes kinds; /* the same, told apart by kind and name alone */
};

/* The kinds that are worth a sentence: they say more than that the run failed, are not rare, and
 * go with failure. Returns how many it found. */
size_t failures_main_causes(const struct failures *failures, const struct cause **out, size_t most);

/* The most suspect first. */
enum finding_kind {
    FINDING_INCONSISTENT_GRADE,
    FINDING_INVERTED,
    FINDING_QUICK_PASS,
    FINDING_IDLE_PASS,
    FINDING_UNSOLVED,
    FINDING_GRADER_FAILURE,
    FINDING_ENVIRONMENT_FAILURE,
    FINDING_SATURATED,
};
enum { FINDING_KIND_COUNT = FINDING_SATURATED + 1 };
extern const char *const finding_kind_names[FINDING_KIND_COUNT + 1];

struct finding_info {
    const char *title, *advice;
    bool is_statistical; /* it rests on a test, where the others are counts */
};
extern const struct finding_info finding_infos[FINDING_KIND_COUNT];

struct audit_finding {
    enum finding_kind kind;
    const char *task;
    size_t runs;                 /* that it is about */
    const char *evidence;        /* a sentence that may be published */
    const char *reason;          /* the commonest of the runs' reasons, never public; or NULL */
    const char *setting;         /* the exclude_task line; NULL when no line can name the task */
    const char *const *examples; /* run_keys */
};

struct audit_findings {
    const struct audit_finding *items;
    size_t count;
};

struct diagnosis {
    const struct failures *failures; /* of each result, by agent */
    size_t agent_count;
    struct audit_findings findings; /* by kind, then the most runs first */
    size_t tasks;                   /* that were audited */
    /* Those that have a page, by name. Tasks with a finding are the first to get one. */
    const char *const *paged_tasks;
};

/* Empty when there is no such agent. */
const struct failures *diagnosis_failures(const struct diagnosis *diagnosis, const char *agent);
struct audit_findings diagnosis_findings_of_kind(const struct diagnosis *diagnosis,
                                                 enum finding_kind kind);
#endif
