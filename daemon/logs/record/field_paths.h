/* --field NAME=PATH: fields of the run record taken from elsewhere in a log's own record. A path is
 * a member's name, or names joined by dots, with [2] or [-1] for one element and [] for all. */
#ifndef LOGS_RECORD_FIELD_PATHS_H
#define LOGS_RECORD_FIELD_PATHS_H
#include "daemon/logs/json/shape.h"
#include "daemon/logs/record/options.h"

/* Makes a record's shape keep what the paths lead to. */
void fields_shape(const struct read_options *options, struct shape *record);
/* The same for the fields of a transcript, as copies. */
void fields_shape_transcript(const struct read_options *options, struct shape *record);

/* Whether some path starts with this member. */
bool fields_use(GHashTable *fields, const char *member);

/* A new run record with the fields put in. Adds the names that origin had a value for to found. */
json_t *fields_apply(const struct read_options *options, json_t *run, const json_t *origin,
                     GHashTable *found);

/* Sets a field such as "task" or "resources.seconds", or removes it when value is NULL. Takes over
 * value, and changes no object but run itself. */
void fields_put(json_t *run, const char *name, json_t *value);
#endif
