/* Counts runs by cause, for one result or for two sides that are compared. What it gives does not
 * depend on the order of the runs. It belongs to one thread. */
#ifndef ANALYSIS_DIAGNOSE_CAUSE_TALLY_H
#define ANALYSIS_DIAGNOSE_CAUSE_TALLY_H
#include "daemon/analysis/diagnose/run_causes.h"
#include "daemon/store/runs.h"

enum { TALLY_SIDES = 2 };

/* A cause on both sides. */
struct compared_cause {
    struct cause sides[TALLY_SIDES];
    struct cause_shares change; /* of each side's runs, those that fail and show it */
};

/* Without text, causes are told apart by kind and name alone. The arena gets all that it gives. */
struct cause_tally *cause_tally_new(bool with_text, struct arena *arena);
void cause_tally_free(struct cause_tally *tally);

/* Give it graded and error runs only. */
void cause_tally_add(struct cause_tally *tally, size_t side, const struct run *run,
                     struct run_origin origin, struct run_causes causes);

/* The causes that a failing run shows, in the order of struct causes: the first `most`, and
 * CAUSE_UNKNOWN. A new array of struct compared_cause. */
GArray *cause_tally_list(const struct cause_tally *tally, size_t most);
/* How many there are, without CAUSE_UNKNOWN. */
size_t cause_tally_count(const struct cause_tally *tally);
#endif
