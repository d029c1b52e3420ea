/* What the user says about how to read a log. daemon/logs/options.h fills it in. */
#ifndef LOGS_RECORD_OPTIONS_H
#define LOGS_RECORD_OPTIONS_H
#include <glib.h>

#include "daemon/base/json.h"
#include "metrics/run.h"

/* An option of the form PATH=VALUE. */
struct path_option {
    char *path, *value;
    bool negated;
};

/* Owns its text. Once filled in, any number of threads may read with it. */
struct read_options {
    char *format;
    char *agent, *benchmark, *condition, *variant, *batch; /* override the log */
    char *scorer;
    double threshold, confidence_scale;
    GHashTable *fields; /* run record field to its path in the log */
    bool transcripts;

    /* For any other log. Each is NULL or 0 unless it is given. */
    char *records;                 /* the path of what holds the runs */
    GPtrArray *where, *violations; /* of struct path_option */
    GPtrArray *true_words, *false_words;
    GHashTable *scales;      /* a field to the double that it is multiplied by */
    enum run_status missing; /* the status of a record with no outcome */
    size_t task_count;
    json_t *given; /* each option's text, or texts */

    /* Set by the program, never by name. */
    char *only_benchmark;           /* runs of any other benchmark are rejected */
    const struct record_kind *kind; /* of records that are not runs */
    size_t max_expanded_bytes;      /* of one source after decompression; 0 for no such limit */
};
#endif
