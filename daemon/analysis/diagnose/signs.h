/* A transcript's signs: the little that a diagnosis needs of it, as text that is stored beside it
 * so that it is read once. A change to what they hold needs a migration that clears the stored
 * ones. Safe on any thread.
 *
 * The first line is a digest of the messages, or empty when they are not all there. Each further
 * line is a cause: the name of its kind, its name and its text, with tabs between. */
#ifndef ANALYSIS_DIAGNOSE_SIGNS_H
#define ANALYSIS_DIAGNOSE_SIGNS_H
#include "daemon/analysis/figures/diagnosis.h"
#include "daemon/store/runs.h"

/* Of each kind, in one run. */
enum { MOST_CAUSES_OF_KIND = 20 };

/* Of a run that was read with run_query.signs; NULL without a transcript. The caller frees them.
 * Signs that were not stored yet are added to `unstored`, if given, for relix_store.keep_signs. */
char *signs_of_run(const struct run *run, struct run_origin origin, json_t *unstored);

/* Appends a struct cause_label for each cause, and returns the digest or NULL. Both point into the
 * signs, which it cuts up. */
const char *signs_read(char *signs, GArray *labels);
#endif
