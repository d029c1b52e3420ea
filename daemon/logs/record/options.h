/* What the user says about how to read a log. daemon/logs/options.h fills it in. */
#ifndef LOGS_RECORD_OPTIONS_H
#define LOGS_RECORD_OPTIONS_H
#include <glib.h>

#include "daemon/base/json.h"

/* Owns its text. Once filled in, any number of threads may read with it. */
struct read_options {
    char *format;
    char *agent, *benchmark, *condition, *variant, *batch; /* override the log */
    char *scorer;
    double threshold, confidence_scale;
    GHashTable *fields; /* run record field to its path in the log */
    bool transcripts;

    /* Set by the program, never by name. */
    char *only_benchmark;      /* runs of any other benchmark are rejected */
    bool annotations;          /* the records are annotations, and not runs */
    size_t max_expanded_bytes; /* of one source after decompression; 0 for no such limit */
};
#endif
