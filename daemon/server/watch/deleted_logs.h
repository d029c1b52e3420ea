/* Some harnesses delete the log of an ungraded run and try again under another id. The watcher
 * remembers such runs, and excludes one when its format says that its log was deleted. */
#ifndef SERVER_WATCH_DELETED_LOGS_H
#define SERVER_WATCH_DELETED_LOGS_H
#include "daemon/server/watch/watch_reader.h"

/* Adds the run to an array for watched_note_trials, if its source has a deleted_reason. */
void deleted_logs_note(json_t *trials, const struct source *source, const char *path,
                       const struct run *run);

/* Call it after each scan. *missing is its memory from the call before, NULL at first. */
bool deleted_logs_review(const struct watch_reader *reader, json_t **missing,
                         struct error *err) MUST_CHECK;
#endif
