/* Who may send runs. Safe on any thread, but it can wait for the database. */
#ifndef SERVER_HTTP_ACCESS_H
#define SERVER_HTTP_ACCESS_H
#include "daemon/server/http/reply.h"
#include "daemon/store/store.h"

struct credentials {
    char *token;  /* NULL when none was shown */
    char *client; /* its address */
    bool foreign; /* from a web page or through a proxy */
};
/* For the event loop's thread. */
struct credentials credentials_of(struct request request);
void credentials_clear(struct credentials *credentials);

/* The caller frees both. */
struct grant {
    char *sender;
    char *benchmark; /* NULL allows any */
};

struct access;

/* A daemon on loopback needs no token until one has been created. */
struct access *access_new(struct store *store, bool on_loopback);
void access_free(struct access *access);

/* Fills in grant and returns STATUS_OK, or explains the refusal in `why`. */
enum http_status access_check(struct access *access, const struct credentials *credentials,
                              struct grant *grant, struct error *why);
#endif
