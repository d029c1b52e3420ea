/* The figures of all compared items, and of those of each agent, benchmark and tag value. */
#ifndef ANALYSIS_AGREEMENT_SLICES_H
#define ANALYSIS_AGREEMENT_SLICES_H
#include "daemon/analysis/agreement/answer.h"

/* Sets the answer's whole, agents, benchmarks and tags. */
void agreement_measure_slices(struct agreement_answer *answer, struct bootstrap *bootstrap);
#endif
