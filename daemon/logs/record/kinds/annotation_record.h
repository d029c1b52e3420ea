/* From an annotation record to a struct annotation, through the run record's own checks. */
#ifndef LOGS_RECORD_ANNOTATION_RECORD_H
#define LOGS_RECORD_ANNOTATION_RECORD_H
#include "daemon/logs/annotation.h"
#include "daemon/logs/record/record_kind.h"

extern const struct record_kind annotation_kind;

/* Whether the text has the form of a run_key. */
bool is_run_key(const char *text);
#endif
