/* The tokens that let a farm send runs. Only their hashes are stored. */
#ifndef STORE_TOKENS_H
#define STORE_TOKENS_H
#include "daemon/store/db.h"

/* A daemon trusts the tokens for this long from when it asked for them. Creating and revoking wait
 * as long before they return, by which time every daemon honours the change. */
enum { TOKENS_LEASE_MICROSECONDS = 200 * 1000 };

/* Returns the secret, which the caller frees. A NULL benchmark allows all. */
char *tokens_create(PGconn *db, const char *name, const char *benchmark, struct error *err);
bool tokens_revoke(PGconn *db, const char *name, struct error *err) MUST_CHECK;

/* [{name, benchmark, created_at, revoked_at}], oldest first. */
json_t *tokens_list(PGconn *db, struct error *err);

struct token {
    char *name;
    char *benchmark; /* NULL allows all */
    bool revoked;
};
/* A new table of every struct token that there has been, by the hash of its secret. */
GHashTable *tokens_by_hash(PGconn *db, struct error *err);
/* The caller frees it. */
char *tokens_hash(const char *secret);
#endif
