#include "daemon/store/migrate.h"

#include <string.h>

#include "daemon/base/asset.h"
#include "daemon/base/digest.h"
#include "embedded.h"
#include "metrics/catalog.h"
#include "metrics/severity.h"

#define MIGRATIONS "schema/migrations/"
enum { OLDEST_SERVER = 150000 };

/* 0 for a file that is no migration. */
static int64_t migration_number(const struct asset *file)
{
    if (!g_str_has_prefix(file->path, MIGRATIONS))
        return 0;
    return g_ascii_strtoll(file->path + strlen(MIGRATIONS), NULL, 10);
}

static int64_t newest_migration(void)
{
    int64_t newest = 0;
    for (const struct asset *file = assets; file->path; file++)
        newest = MAX(newest, migration_number(file));
    return newest;
}

/* What the database was last brought up to. */
struct schema_state {
    int64_t version;
    bool has_catalog; /* this program's, which can change without a migration */
};

static bool read_state(PGconn *db, const json_t *catalog, struct schema_state *state,
                       struct error *err)
{
    json_auto_t *exists = db_json(db, sql_store_has_schema, DB_NO_ARGS, err);
    if (!json_is_true(exists))
        return exists != NULL;
    json_auto_t *stored = db_json(db, sql_store_latest_migration, DB_NO_ARGS, err);
    g_autofree char *digest = digest_json(catalog);
    *state = (struct schema_state){json_integer_value(json_object_get(stored, "version")),
                                   json_says(stored, "catalog_digest", digest)};
    if (state->version > newest_migration())
        return error_set(err, ERR_DATABASE,
                         "the database has schema version %ld, but this relix knows only up to "
                         "%ld: upgrade relix",
                         (long)state->version, (long)newest_migration());
    return stored != NULL;
}

static bool run_file(PGconn *db, const struct asset *file, struct error *err)
{
    return db_run(db, file->text, DB_NO_ARGS, err) ||
           error_wrap(err, "cannot set up the database (%s)", file->path);
}

static bool stay_local(PGconn *db, bool stays, struct error *err)
{
    return db_run(db, sql_store_stay_local, DB_ARGS(stays ? "true" : "false"), err);
}

bool migrate_define(PGconn *db, const char *folder, struct error *err)
{
    if (!stay_local(db, true, err))
        return false;
    for (const struct asset *file = assets; file->path; file++) {
        if (g_str_has_prefix(file->path, folder) && !run_file(db, file, err))
            return false;
    }
    return stay_local(db, false, err);
}

static json_t *catalog_rows(void)
{
    json_t *rows = json_array();
    for (int place = 0; place < METRIC_COUNT; place++) {
        const struct metric_info *m = &metric_catalog[place];
        json_array_append_new(
            rows, json_pack("{ss, si, ss, ss, ss, ss, ss, ss, ss?, so, so}", "name", m->name,
                            "place", place + 1, "title", m->title, "explanation", m->explanation,
                            "needs", m->needs, "kind", metric_kind_names[m->kind], "topic",
                            metric_topic_names[m->topic], "better", metric_better_names[m->better],
                            "unit", m->unit, "min", json_number_or_null(m->min), "max",
                            json_number_or_null(m->max)));
    }
    return rows;
}

static char *severity_rows(void)
{
    json_auto_t *rows = json_array();
    for (int level = 0; level < SEVERITY_LEVEL_COUNT; level++)
        json_array_append_new(rows,
                              json_pack("{ss, si, sf, sb}", "name", severity_level_names[level],
                                        "place", level + 1, "weight", severity_weights[level],
                                        "severe", severity_is_severe(severity_weights[level])));
    return json_to_text(rows);
}

static bool write_catalog(PGconn *db, const json_t *catalog, struct error *err)
{
    g_autofree char *text = json_to_text(catalog), *digest = digest_json(catalog);
    g_autofree char *levels = severity_rows();
    return db_run(db, sql_store_empty_catalog, DB_NO_ARGS, err) &&
           db_run(db, sql_store_fill_catalog, DB_ARGS(text), err) &&
           db_run(db, sql_store_fill_severity_levels, DB_ARGS(levels), err) &&
           db_run(db, sql_store_record_migration, DB_ARGS(DB_INTEGER(newest_migration()), digest),
                  err);
}

bool migrate_is_distributed(PGconn *db, bool *is_distributed, struct error *err)
{
    json_auto_t *answer = db_json(db, sql_distribute_is_distributed, DB_NO_ARGS, err);
    *is_distributed = json_is_true(answer);
    return answer != NULL;
}

/* Citus sends its workers the whole text that a statement came in, unless PL/pgSQL has split it. */
static bool run_migration(PGconn *db, const struct asset *file, bool is_distributed,
                          struct error *err)
{
    g_autofree char *block = g_strconcat("DO $file$ BEGIN\n", file->text, "END $file$", NULL);
    return run_file(db, is_distributed ? &(struct asset){.path = file->path, .text = block} : file,
                    err);
}

static bool apply_migrations(PGconn *db, int64_t after, struct error *err)
{
    bool is_distributed = false;

    if (!migrate_is_distributed(db, &is_distributed, err) || !stay_local(db, !is_distributed, err))
        return false;
    for (const struct asset *file = assets; file->path; file++) {
        if (migration_number(file) > after && !run_migration(db, file, is_distributed, err))
            return false;
    }
    return migrate_define(db, "sql/functions/", err) && migrate_define(db, "sql/views/", err) &&
           (!is_distributed || migrate_define(db, "sql/shards/", err));
}

static bool apply_missing(PGconn *db, const json_t *catalog, struct error *err)
{
    struct schema_state state = {0};
    return db_run(db, sql_store_lock_schema, DB_NO_ARGS, err) &&
           read_state(db, catalog, &state, err) &&
           (state.version == newest_migration() || apply_migrations(db, state.version, err)) &&
           write_catalog(db, catalog, err);
}

bool migrate_check_server(PGconn *db, struct error *err)
{
    const char *encoding = PQparameterStatus(db, "server_encoding");
    if (PQserverVersion(db) < OLDEST_SERVER)
        return error_set(err, ERR_DATABASE, "relix needs PostgreSQL 15 or later, not %d",
                         PQserverVersion(db) / 10000);
    if (g_strcmp0(encoding, "UTF8") != 0)
        return error_set(err, ERR_DATABASE,
                         "the database's encoding is %s; create one with "
                         "'createdb --encoding=UTF8 --template=template0'",
                         encoding);
    return true;
}

bool migrate(PGconn *db, struct error *err)
{
    json_auto_t *catalog = catalog_rows();
    struct schema_state state = {0};

    if (!migrate_check_server(db, err) || !read_state(db, catalog, &state, err))
        return false;
    return (state.version == newest_migration() && state.has_catalog) ||
           db_end(db, db_begin(db, err) && apply_missing(db, catalog, err), err);
}
