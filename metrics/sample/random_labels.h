/* Which of people's labels are a random sample of a result's runs.
 *
 * A seed puts all runs in a random order, and a sheet lists the first of them. So the labelled runs
 * at the start of that order are a random sample, whatever else was labelled, and it shows when
 * rows were passed over or runs came after the sheet. */
#ifndef METRICS_SAMPLE_RANDOM_LABELS_H
#define METRICS_SAMPLE_RANDOM_LABELS_H
#include "metrics/run.h"

/* The run's place in the order of a sheet: the lowest comes first. */
uint64_t sheet_place(uint64_t seed, uint64_t key);

/* A run that people could label. */
struct label_candidate {
    struct labelling labelling;
    uint64_t build; /* a hash that the runs of one build share */
    size_t run;     /* the caller's number for it */
    bool is_chosen;
};

struct label_candidate label_candidate_of(const struct run *run, struct labelling labelling,
                                          size_t number);

/* Sets is_chosen on the runs whose labels are a random sample of all these, and reorders them. */
void random_labels_choose(struct label_candidate *runs, size_t count);
#endif
