/* The fields of the run record (relix-runs(5)), in the order in which they are checked. */
#ifndef LOGS_RECORD_RUN_FIELDS_H
#define LOGS_RECORD_RUN_FIELDS_H
#include "daemon/logs/record/fields/field_writers.h"
#include "daemon/logs/record/validate/field_checks.h"

struct run_field {
    const char *name;
    field_check *check;  /* NULL when another field's check reads this one */
    field_writer *write; /* likewise */
    size_t offset;       /* of its member in struct run, for a check or writer of any field */
    bool is_list;
    bool is_transcript; /* read only under --transcripts */
};

extern const struct run_field run_fields[];
extern const int run_field_count;

/* NULL when there is none of that name. */
const struct run_field *run_field_named(const char *name);
bool run_field_is_transcript(const char *name);
/* Whether it is score, confidence or one resource. */
bool run_field_is_amount(const char *name);

/* A name in lower case, with '_' for each space and dash. The caller frees it. */
char *run_field_plain_name(const char *typed);

/* The proper spelling of a field or of a part of one, such as "Agent.Model" or "finished at"; NULL
 * when the run record has none such. The caller frees it. */
char *run_field_spelling(const char *typed);

/* "; did you mean 'x'?", or "". The caller frees it. */
char *run_field_suggestion(const char *typed);
#endif
