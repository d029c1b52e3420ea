/* Records other than runs, such as annotations. Under read_options.kind, a reading takes any table
 * or JSON to hold them, and gives them to sink.record. */
#ifndef LOGS_RECORD_RECORD_KIND_H
#define LOGS_RECORD_RECORD_KIND_H
#include "daemon/logs/record/validate/validator.h"

struct record_kind {
    const char *plural;
    const char *const *members; /* of a JSON record, beyond the run record's; ended by NULL */
    const char *const *numbers; /* optional: those whose columns show a table's decimal mark */
    /* The field that a table's column holds, or NULL. The caller frees it. */
    char *(*column_field)(const char *column);
    /* Optional: whether a row of these fields, some NULL, is a table's header, and what to say when
     * no row is. Without it, a header names a run. */
    bool (*is_header)(const GPtrArray *fields);
    const char *lacks_header;
    bool reads_directories;

    /* Fills in a struct of `size` bytes, which borrows from the record and the validator. A failure
     * sets validator->field. */
    bool (*validate)(struct validator *validator, json_t *record, void *out, struct error *err);
    size_t size;
};
#endif
