/* A judge annotates stored runs: by a set of rules, or by asking a model. It does only what is not
 * stored yet, and shares the work with any other process that applies the same judge. A judge
 * belongs to one thread at a time. */
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H
#include "daemon/store/runs.h"
#include "daemon/store/store.h"

/* The annotator under which all rules speak, unless they are given another name. */
#define JUDGE_RULES "rules"

enum unjudged_cause {
    UNJUDGED_NO_TRANSCRIPT,
    UNJUDGED_TOO_LONG,
    UNJUDGED_REFUSED,
    UNJUDGED_BROKEN,
    UNJUDGED_FAILED,
};
enum { UNJUDGED_CAUSE_COUNT = UNJUDGED_FAILED + 1 };
extern const char *const unjudged_cause_names[UNJUDGED_CAUSE_COUNT];

/* What one judge did, or in a dry run would do. Zero is an empty one. */
struct judge_report {
    size_t judged, already; /* now, and earlier */
    size_t unjudged[UNJUDGED_CAUSE_COUNT];
    size_t partly_judged; /* by some rules, as the others lacked what they need */
    size_t skipped;       /* the log has what the judge would give */
    size_t left;          /* by a limit, a budget or a stop, or to another process */
    size_t marked;        /* runs with a violation */
    size_t voided;        /* findings whose quote is not in the transcript */
    size_t calls, planned_calls;
    int64_t input_tokens, output_tokens;
    double cost_usd; /* 0 without prices */
    json_t *marks;   /* {constraint: runs}, or NULL */
    json_t *notices; /* distinct texts, or NULL */
};
void judge_report_clear(struct judge_report *report);
size_t judge_report_unjudged(const struct judge_report *report);

struct judge_scope {
    const char *agent, *benchmark; /* as published; NULL for all */
    struct run_filter filter;
    struct run_choice choice; /* its builds and version */
    size_t limit;             /* of runs to judge; 0 for none */
    double spent_usd;         /* of the budget, by other judges */
    bool dry_run;

    /* For a daemon, which comes back again and again. It asks once more only where a call failed,
     * its budget is for 24 hours, and it skips the runs that it saw last time. The judge keeps the
     * table up to date; empty it to have all runs looked at. */
    GHashTable *seen;

    /* Optional, and called often. Returning false stops the judge, which is no failure. */
    bool (*on_progress)(const struct judge_report *report, void *context);
    void *context;
};

struct judge {
    char *name;
    const char *kind; /* rules, confidence, safety or grade */
    bool has_prices;
    bool (*apply)(struct judge *judge, struct store *store, const struct judge_scope *scope,
                  struct judge_report *report, struct error *err);
    void (*free)(struct judge *judge);
};

/* Each keeps a reference to its part of the config: {NAME: [rule NAME]}, or one [judge NAME]. They
 * contact nothing, and fail with ERR_USAGE. */
struct judge *judge_of_rules(const char *name, json_t *sections, struct error *err);
struct judge *judge_of_model(const char *name, json_t *section, struct error *err);
void judge_free(struct judge *judge);

/* The config's rules, if it has any, and then its model judges. The caller unrefs the array. */
GPtrArray *judges_of_config(const json_t *config, struct error *err);

/* Adds to the report, which also after a failure tells what was stored. It makes its own
 * connections. */
bool judge_apply(struct judge *judge, struct store *store, const struct judge_scope *scope,
                 struct judge_report *report, struct error *err) MUST_CHECK;
#endif
