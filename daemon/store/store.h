/* Where the database is: the user's own server, or a private cluster. Any thread may connect. */
#ifndef STORE_STORE_H
#define STORE_STORE_H
#include "daemon/store/db.h"

struct store;

/* The user's server. Nothing is contacted yet. */
struct store *store_on_server(const char *conninfo);
/* The private cluster under a directory, or under the default one when that is NULL. */
struct store *store_open_private(const char *directory, struct error *err);
/* An empty store that closing removes. */
struct store *store_open_throwaway(struct error *err);
void store_close(struct store *store);
/* Lets go as store_close does, but frees nothing, as other threads may still be using the store.
 * They cannot start the cluster again. The process must then exit. */
void store_abandon(struct store *store);

/* A new connection to a migrated database, for the caller to PQfinish. A private cluster that has
 * died is started again. */
PGconn *store_connect(struct store *store, struct error *err);
/* Leaves *db alone if it is sound, else replaces it with a new connection. */
bool store_reconnect(struct store *store, PGconn **db, struct error *err) MUST_CHECK;

/* Whether the next connection will restart the private cluster, after an upgrade of PostgreSQL. */
bool store_is_outdated(const struct store *store);

/* A client program such as pg_dump in the server's own version, or else its bare name. The caller
 * frees it. */
char *store_client_program(const struct store *store, PGconn *db, const char *name);

/* For this process, and for children that inherit its descriptors. */
const char *store_conninfo(const struct store *store);
/* A private cluster's socket directory as other processes name it, or NULL. */
const char *store_socket_directory(const struct store *store);

/* The directory that store_open_private would use for NULL. The caller frees it. */
char *store_default_directory(void);
#endif
