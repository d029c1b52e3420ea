/* The threads that read uploads, and the committer that they share. For the event loop's thread. */
#ifndef SERVER_HTTP_WORKERS_H
#define SERVER_HTTP_WORKERS_H
#include <event2/event.h>

#include "daemon/server/http/upload.h"

struct workers;

struct workers *workers_start(struct event_base *base, struct store *store, bool on_loopback,
                              size_t count);
/* Stores and answers what was submitted first. */
void workers_stop(struct workers *workers);

/* Takes the upload, and answers it from the loop once it is stored or refused. */
void workers_submit(struct workers *workers, struct upload *upload);
#endif
