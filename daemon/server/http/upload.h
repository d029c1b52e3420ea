/* One POST of runs. It passes from the event loop to a worker, which reads it, on to the committer,
 * and back to the loop; one thread has it at a time. */
#ifndef SERVER_HTTP_UPLOAD_H
#define SERVER_HTTP_UPLOAD_H
#include "daemon/server/http/access.h"
#include "daemon/store/ingest/committer.h"

struct upload;

/* On the loop. Takes the request's body. NULL means that it was refused, and has been answered. */
struct upload *upload_new(struct request request, size_t max_expanded_bytes);

/* Whether its body, as sent, takes next to no time to read. */
bool upload_is_small(const struct upload *upload);

/* On a worker. `done` is called once, on any thread, when the upload can be answered. */
typedef void upload_done(struct upload *upload, void *context);
void upload_store(struct upload *upload, struct access *access, struct committer *committer,
                  upload_done *done, void *context);

/* On the loop. Frees the upload. */
void upload_answer(struct upload *upload);
#endif
