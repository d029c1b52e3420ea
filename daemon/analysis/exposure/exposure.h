/* Exposure from what is stored. Call these inside a transaction. All that a result points to is in
 * the caller's arena. */
#ifndef ANALYSIS_EXPOSURE_EXPOSURE_H
#define ANALYSIS_EXPOSURE_EXPOSURE_H
#include "daemon/analysis/figures/exposure.h"
#include "daemon/analysis/samples/benchmark_samples.h"

#define DIFFICULTY_TAG "difficulty"

/* The agent's sample is NULL where it has no runs. */
bool exposure_of_agent(PGconn *db, const struct benchmark_samples *loaded, struct dated_agent agent,
                       const char *tag, struct exposure *out, struct arena *arena,
                       struct error *err) MUST_CHECK;

/* Adds those of all its agents to a board that has just been stored, if there are any. */
bool exposures_save(PGconn *db, const struct benchmark_samples *loaded, int64_t board,
                    struct error *err) MUST_CHECK;
#endif
