/* When Harbor runs an ungraded trial again, it deletes the old one and gives the new one another
 * id. The old one, already stored as an error, was then no attempt, and becomes excluded. */
#ifndef SERVER_WATCH_RETRIES_H
#define SERVER_WATCH_RETRIES_H
#include "daemon/server/watch/watch_reader.h"

/* Adds the run to an array for watched_note_trials, if it is a Harbor trial. */
void retries_note(json_t *trials, const char *format, const char *path, const struct run *run);

/* Call it after each scan. *missing is its memory from the call before, NULL at first. */
bool retries_review(const struct watch_reader *reader, json_t **missing,
                    struct error *err) MUST_CHECK;
#endif
