#include "daemon/store/tokens.h"

#include <unistd.h>

#include "daemon/base/text.h"
#include "embedded.h"

enum { SECRET_BYTES = 32, LONGEST_NAME = 200 };

char *tokens_hash(const char *secret)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, secret, -1);
}

static char *new_secret(struct error *err)
{
    unsigned char bytes[SECRET_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0) {
        error_errno(err, "cannot draw a secret");
        return NULL;
    }
    GString *secret = g_string_new("relix_");
    for (size_t i = 0; i < sizeof bytes; i++)
        g_string_append_printf(secret, "%02x", bytes[i]);
    return g_string_free(secret, FALSE);
}

/* One durable statement. Sets *changed if it returned a row. */
static bool change(PGconn *db, const char *sql, struct db_args args, bool *changed,
                   struct error *err)
{
    json_auto_t *id = db_begin(db, err) ? db_json(db, sql, args, err) : NULL;
    if (!db_end(db, id != NULL, err))
        return false;
    *changed = !json_is_null(id);
    if (*changed)
        g_usleep(TOKENS_LEASE_MICROSECONDS);
    return true;
}

static bool insert(PGconn *db, const char *name, const char *secret, const char *benchmark,
                   struct error *err)
{
    g_autofree char *hash = tokens_hash(secret);
    bool created = false;

    if (!*name || strlen(name) > LONGEST_NAME || !g_utf8_validate(name, -1, NULL))
        return error_set(err, ERR_USAGE, "a token's name is 1 to %d bytes of UTF-8", LONGEST_NAME);
    if (!change(db, sql_tokens_create, DB_ARGS(name, hash, benchmark), &created, err))
        return false;
    return created ||
           error_set(err, ERR_USAGE, "there is a token '%s'; revoke it or take another name", name);
}

char *tokens_create(PGconn *db, const char *name, const char *benchmark, struct error *err)
{
    g_autofree char *secret = new_secret(err);
    return secret && insert(db, name, secret, benchmark, err) ? g_steal_pointer(&secret) : NULL;
}

static bool no_such_token(PGconn *db, const char *name, struct error *err)
{
    json_auto_t *tokens = tokens_list(db, err);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    size_t i;
    json_t *token;

    json_array_foreach (tokens, i, token) {
        if (!json_text_at(token, "revoked_at"))
            g_ptr_array_add(names, (char *)json_text_at(token, "name"));
    }
    g_autofree char *hint = text_suggestion_among(name, names);
    return error_set(err, ERR_USAGE, "no token in use is named '%s'%s", name, hint);
}

bool tokens_revoke(PGconn *db, const char *name, struct error *err)
{
    bool revoked = false;
    return change(db, sql_tokens_revoke, DB_ARGS(name), &revoked, err) &&
           (revoked || no_such_token(db, name, err));
}

json_t *tokens_list(PGconn *db, struct error *err)
{
    return db_json(db, sql_tokens_list, DB_NO_ARGS, err);
}

static void free_token(void *item)
{
    struct token *token = item;
    g_free(token->name);
    g_free(token->benchmark);
    g_free(token);
}

GHashTable *tokens_by_hash(PGconn *db, struct error *err)
{
    g_autoptr(PGresult) rows = db_query(db, sql_tokens_load, DB_NO_ARGS, err);
    if (!rows)
        return NULL;

    GHashTable *tokens = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_token);
    for (int row = 0; row < PQntuples(rows); row++) {
        struct token token = {
            .name = g_strdup(PQgetvalue(rows, row, 1)),
            .benchmark = PQgetisnull(rows, row, 2) ? NULL : g_strdup(PQgetvalue(rows, row, 2)),
            .revoked = !PQgetisnull(rows, row, 3),
        };
        g_hash_table_insert(tokens, g_strdup(PQgetvalue(rows, row, 0)),
                            g_memdup2(&token, sizeof token));
    }
    return tokens;
}
