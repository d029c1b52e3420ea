/* The one way from a run record (relix-runs(5)) to a struct run. */
#ifndef LOGS_RECORD_VALIDATE_H
#define LOGS_RECORD_VALIDATE_H
#include "daemon/logs/record/validate/validator.h"

/* Fills in validator->run, which borrows from the record. */
bool validate_run(struct validator *validator, json_t *record, struct error *err) MUST_CHECK;

/* The same for a part of a run: a field that neither the record nor an option gives is absent. */
bool validate_given_fields(struct validator *validator, json_t *record,
                           struct error *err) MUST_CHECK;

/* Gives the valid run its `former`, if its agent has one or `changes` is not NULL. See
 * reading_emit. */
void validate_former(struct validator *validator, const json_t *changes);

/* At the end of a source, names all the fields that were ignored in one notice. */
void validate_name_unknown_fields(struct validator *validator);
#endif
