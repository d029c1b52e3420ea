/* Building a run record's messages. Values are borrowed, and may be NULL. */
#ifndef LOGS_FORMATS_TRANSCRIPTS_MESSAGES_H
#define LOGS_FORMATS_TRANSCRIPTS_MESSAGES_H
#include "daemon/logs/formats/harness.h"

/* Appends a message to the run's, and returns it for more members. */
json_t *message_add(json_t *run, const char *role, json_t *content);

/* The run's last message if it has this role, or else a new one. */
json_t *message_continue(json_t *run, const char *role);

void message_add_call(json_t *message, json_t *id, json_t *name, json_t *arguments);

/* Appends a line to the run's grader_notes: text as it is, and anything else as JSON. */
void notes_add(json_t *run, const char *label, const json_t *value);
#endif
