/* How to read a log: the options shared by ingest, report, watched directories and HTTP. */
#ifndef LOGS_OPTIONS_H
#define LOGS_OPTIONS_H
#include <glib.h>

#include "daemon/base/error.h"

struct read_option {
    const char *name; /* as on the command line, without dashes in front */
    const char *argument;
    const char *help;
};
/* Ended by a NULL name. */
extern const struct read_option read_option_table[];

/* Owns its text. Once filled in, any number of threads may read with it. */
struct read_options {
    char *format;
    char *agent, *benchmark, *condition, *variant, *batch; /* override the log */
    char *scorer;
    double threshold, confidence_scale;
    GHashTable *fields; /* run record field to its path in the log */

    /* Set by the program, never by name. */
    char *only_benchmark;      /* runs of any other benchmark are rejected */
    bool annotations;          /* the records are annotations, and not runs */
    size_t max_expanded_bytes; /* of one source after decompression; 0 for no such limit */
};

struct read_options *read_options_new(void);
void read_options_free(struct read_options *options);

/* Sets one option of the table from text; '_' in name is taken as '-'. Fails with ERR_USAGE. */
bool read_options_set(struct read_options *options, const char *name, const char *value,
                      struct error *err) MUST_CHECK;
#endif
