/* What the sources of one path, upload or stream have shown together. A reading may touch it only
 * after sink.await_earlier. */
#ifndef LOGS_READING_MEMORY_H
#define LOGS_READING_MEMORY_H
#include "daemon/logs/reading/sink.h"
#include "daemon/logs/reading/totals.h"
#include "daemon/logs/record/options.h"

/* The runs of a job that lie in many files, and what its summary states. */
struct job_totals {
    struct totals totals;
    struct headline headline;
};

/* Starts as zeros. Each table is made when it is first needed. */
struct reading_memory {
    GHashTable *texts;
    GTree *jobs;             /* a directory to its struct job_totals */
    GHashTable *paths_found; /* the paths of options that led to a value; NULL without records */
    bool has_selected;       /* some record passed --where */
};

/* The text first remembered under key. With a value, a new key gets that; without, it gives NULL.
 */
const char *reading_memory_text(struct reading_memory *memory, const char *key, const char *value);

/* Sets *is_new if the job had no totals yet. */
struct job_totals *reading_memory_job(struct reading_memory *memory, const char *directory,
                                      bool *is_new);

void reading_memory_add_paths(struct reading_memory *memory, GHashTable *found, bool has_selected);

/* Gives the notices that wait for the last source, and frees all. */
void reading_memory_finish(struct reading_memory *memory, const struct read_options *options,
                           struct sink *sink);
#endif
