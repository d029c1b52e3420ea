/* One judge's pass over the runs in a scope: what rules and models have in common. For
 * daemon/judge alone. */
#ifndef JUDGE_PASS_H
#define JUDGE_PASS_H
#include "daemon/judge/judge.h"
#include "daemon/store/annotations/judging.h"

enum { VERSION_DIGITS = 8 };

struct pass {
    const struct judge *judge;
    const struct judge_scope *scope;
    struct judge_report *report;
    PGconn *db, *second_db; /* the second is NULL until it is opened */
    GArray *results;        /* of struct judged_result: those with something to look at */
    bool stopped;
};

/* Close it also after a failure. */
bool pass_open(struct pass *pass, struct store *store, struct error *err) MUST_CHECK;
void pass_close(struct pass *pass);

struct judging_query pass_query(const struct pass *pass, const struct judged_result *result,
                                const char *version);
/* Notes for a daemon that none of the result's runs so far needs another look. */
void pass_mark_seen(struct pass *pass, const struct judged_result *result);

/* Whether a run that the judge has tried, and whose answer does not stand, is to be left alone. A
 * daemon does not undo another version's word, or two with different configs would never end. */
bool pass_leaves_alone(const struct pass *pass, const struct judged_run *run);

/* Shows the progress, and says whether to go on. */
bool pass_goes_on(struct pass *pass);

void pass_notice(struct pass *pass, const char *format, ...) PRINTF_LIKE(2);
/* Counts a run as judged, with its violations. */
void pass_count(struct pass *pass, const struct run *verdict);

/* Whether a section's `agent` and `benchmark` let it apply to the result. */
bool section_covers(const json_t *section, const struct judged_result *result);

/* A short digest of all that makes a judge's verdicts. The caller frees it. */
char *version_of(const json_t *definition);
#endif
