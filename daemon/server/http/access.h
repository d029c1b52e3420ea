/* Who may upload. For the event loop's thread; a thread of its own asks the database. */
#ifndef SERVER_HTTP_ACCESS_H
#define SERVER_HTTP_ACCESS_H
#include "daemon/server/http/request.h"
#include "daemon/store/store.h"

struct credentials {
    char *token_hash; /* NULL when no token was shown */
    bool foreign;     /* from a web page or through a proxy */
};
/* The caller frees token_hash. */
struct credentials credentials_of(const struct request *request);

/* Its texts last for the call that it is given to. */
struct permission {
    enum http_status status; /* STATUS_OK, or that of the refusal */
    const char *why_not;
    const char *token_name; /* NULL when none was needed */
    const char *benchmark;  /* NULL allows any */
};

struct access;

/* A daemon on loopback needs no token until one has been created. */
struct access *access_new(struct event_base *base, struct store *store, bool on_loopback);
void access_free(struct access *access);

/* Calls `then` once: at once if the tokens are known, or else when the database has answered.
 * Borrows credentials until then. */
typedef void access_decided(const struct permission *permission, void *context);
void access_check(struct access *access, const struct credentials *credentials,
                  access_decided *then, void *context);
#endif
