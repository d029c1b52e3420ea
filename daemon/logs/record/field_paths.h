/* The paths of --field, --where and --violation, which lead into a log's own record. A path is a
 * member's name, or names joined by dots, with [2] or [-1] for one element and [] for all. Those
 * that start with "@" lead elsewhere; relix-runs(5) lists them. */
#ifndef LOGS_RECORD_FIELD_PATHS_H
#define LOGS_RECORD_FIELD_PATHS_H
#include "daemon/base/error.h"
#include "daemon/logs/json/shape.h"
#include "daemon/logs/record/options.h"

/* One record of a log, and what lies around it. */
struct origin {
    const json_t *record;
    const json_t *document; /* that lists the record under --records; else NULL */
    const char *key;        /* of the record, where an object lists it */
    const char *file;
    json_t *file_values; /* the values of the paths into `file`, once they are known */
    GHashTable *found;   /* a set of the paths that have led to a value */
};

/* Fails with ERR_USAGE on a path that can lead nowhere. */
bool path_check(const char *path, struct error *err) MUST_CHECK;

/* A new reference, or NULL. With keep_gaps, [] gives null for an element that lacks the rest. */
json_t *path_value(const struct origin *origin, const char *path, bool keep_gaps);

/* The same for a field of the transcript, from the copy of the path's first member. */
json_t *path_transcript_value(const struct origin *origin, const char *path);

/* The rest of a path that leads into the document, or NULL. */
const char *path_in_document(const char *path);

/* Every path of the options, borrowed; those of a transcript only if asked. The caller frees it. */
GPtrArray *paths_of_options(const struct read_options *options, bool with_transcript);

/* Makes the shapes of a record and of its document keep what the options' paths lead to. */
void paths_shape(const struct read_options *options, struct shape *record, struct shape *document);
/* The same for the fields of a transcript, as copies. */
void paths_shape_transcript(const struct read_options *options, struct shape *record);

/* Whether some path starts with this member. */
bool paths_use(const struct read_options *options, const char *member);
#endif
