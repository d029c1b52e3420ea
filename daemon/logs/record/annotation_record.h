/* From an annotation record to a struct annotation, through the run record's own checks. */
#ifndef LOGS_RECORD_ANNOTATION_RECORD_H
#define LOGS_RECORD_ANNOTATION_RECORD_H
#include "daemon/logs/annotation.h"
#include "daemon/logs/record/validator.h"

/* The fields that the run record lacks; ended by NULL. */
extern const char *const annotation_own_fields[];

/* As run_field_spelling, but it knows those fields too. */
char *annotation_field_spelling(const char *typed);

/* The annotation borrows from the record and the validator. A failure sets validator->field. */
bool validate_annotation(struct validator *validator, json_t *record, struct annotation *annotation,
                         struct error *err) MUST_CHECK;
#endif
