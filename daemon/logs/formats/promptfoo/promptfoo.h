/* The parts of the promptfoo reader: promptfoo.c walks a file and says which run a row is, and
 * row.c says how that run went. */
#ifndef LOGS_FORMATS_PROMPTFOO_PROMPTFOO_H
#define LOGS_FORMATS_PROMPTFOO_PROMPTFOO_H
#include "daemon/logs/formats/harness.h"

/* Shape lines for what promptfoo_put_row uses. */
extern const char *const promptfoo_row_lines[], *const promptfoo_transcript_lines[];

/* Gives the run its outcome, assertions, actions, resources, tags, confidence and transcript. */
void promptfoo_put_row(struct reading *reading, json_t *run, const json_t *row);
#endif
