/* Two runs side by side, A and B, and where they part. No I/O. */
#ifndef ANALYSIS_SHOW_ALIGNMENT_H
#define ANALYSIS_SHOW_ALIGNMENT_H
#include "daemon/analysis/show/shown_run.h"

enum difference_kind {
    DIFFERS_ALONE = 1, /* only one run has the entry */
    DIFFERS_ARGUMENTS = 2,
    DIFFERS_ERROR = 4, /* it failed in only one run */
    DIFFERS_TEXT = 8,  /* of a message, its reasoning, or a result */
};

/* Calls of one tool, or messages of one role. */
struct aligned_row {
    const struct run_entry *entries[2]; /* one of them may be NULL */
    unsigned differences;               /* a sum of enum difference_kind */
};

struct alignment {
    const struct shown_run *runs[2];
    bool by_actions; /* since a run has no transcript */
    const struct aligned_row *rows;
    size_t count;
    /* The first call that differs in its tool, arguments or error; failing that, in its result;
     * failing that, the first message that differs. NULL when nothing does. */
    const struct aligned_row *parting;
    const char *summary; /* sentences that say so */
};

/* It borrows the runs, and lives in the arena. */
struct alignment alignment_make(const struct shown_run *a, const struct shown_run *b,
                                struct arena *arena);
#endif
