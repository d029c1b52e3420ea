/* How another program reaches the database that a connection is open on. An address is a JSON
 * object of libpq's connection parameters. */
#ifndef STORE_ADDRESS_H
#define STORE_ADDRESS_H
#include "daemon/store/db.h"

bool address_is_replica(const PGconn *db);

/* A new address with the rights of this connection. It holds no password. */
json_t *address_of(PGconn *db);

/* The same for reading the views, after setting up the reader role if that is still to do.
 * with_transcripts asks for the role that may read those too.
 * *role, which the caller frees, is NULL where read-only transactions have to stand in for it. */
json_t *address_for_reading(PGconn *db, bool private_cluster, bool with_transcripts, char **role,
                            struct error *err);

/* Adds to the server's command-line options, as in "-c jit=off". */
void address_add_options(json_t *address, const char *options);

/* A postgresql:// URL, for the caller to free. */
char *address_url(json_t *address);
#endif
