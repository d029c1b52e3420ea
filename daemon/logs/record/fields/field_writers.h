/* The writers that run_fields.c names. Each appends one field as `,"name":value`, or nothing when
 * it is absent. */
#ifndef LOGS_RECORD_FIELD_WRITERS_H
#define LOGS_RECORD_FIELD_WRITERS_H
#include <glib.h>

#include "metrics/run.h"

struct field_output {
    GString *out;
    const char *name;
    const void *member; /* of the run, for a writer of any field */
};

typedef void field_writer(const struct field_output *field, const struct run *run);

/* For any field of their type. */
field_writer write_any_text, write_any_number, write_any_count, write_any_time, write_any_json;

field_writer write_agent, write_trial, write_condition, write_status, write_invalidated,
    write_success, write_abstained, write_actions, write_resources, write_violations, write_tags,
    write_transcript;
#endif
