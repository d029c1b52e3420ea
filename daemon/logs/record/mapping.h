/* The options that turn a log's own record into run records: --where, --field and --violation. */
#ifndef LOGS_RECORD_MAPPING_H
#define LOGS_RECORD_MAPPING_H
#include "daemon/logs/record/field_paths.h"

/* Whether any of those options is given. */
static inline bool mapping_applies(const struct read_options *options)
{
    return g_hash_table_size(options->fields) || options->where || options->violations;
}

bool mapping_selects(const struct read_options *options, const struct origin *origin);

/* A new array of run records, which are copies of `run` with the fields put in: one, or one for
 * each verdict of a list. NULL when it fails. */
json_t *mapping_runs(const struct read_options *options, json_t *run, const struct origin *origin,
                     struct error *err);

/* Marks the run as judged, and adds a violation unless the check went as it should. */
void mapping_add_check(json_t *run, const struct path_option *check, bool passed);

/* Sets a field such as "task" or "resources.seconds", or removes it when value is NULL. Takes over
 * value, and changes no object but run itself. */
void fields_put(json_t *run, const char *name, json_t *value);
#endif
