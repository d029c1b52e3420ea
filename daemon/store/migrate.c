#include "daemon/store/migrate.h"

#include <string.h>

#include "daemon/base/asset.h"
#include "embedded.h"
#include "metrics/catalog.h"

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

static bool read_version(PGconn *db, int64_t *version, struct error *err)
{
    json_auto_t *exists = db_json(db, sql_store_has_schema, DB_NO_ARGS, err);
    if (!json_is_true(exists))
        return exists != NULL;
    json_auto_t *stored = db_json(db, sql_store_schema_version, DB_NO_ARGS, err);
    *version = json_integer_value(stored);
    if (*version > newest_migration())
        return error_set(err, ERR_DATABASE,
                         "the database has schema version %ld, but this relix knows only up to "
                         "%ld: upgrade relix",
                         (long)*version, (long)newest_migration());
    return stored != NULL;
}

static bool run_file(PGconn *db, const struct asset *file, struct error *err)
{
    return db_run(db, file->text, DB_NO_ARGS, err) ||
           error_wrap(err, "cannot set up the database (%s)", file->path);
}

static bool run_folder(PGconn *db, const char *folder, struct error *err)
{
    for (const struct asset *file = assets; file->path; file++) {
        if (g_str_has_prefix(file->path, folder) && !run_file(db, file, err))
            return false;
    }
    return true;
}

static bool write_catalog(PGconn *db, struct error *err)
{
    json_auto_t *rows = json_array();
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
    g_autofree char *text = json_to_text(rows);
    return db_run(db, sql_store_empty_catalog, DB_NO_ARGS, err) &&
           db_run(db, sql_store_fill_catalog, DB_ARGS(text), err);
}

static bool apply_missing(PGconn *db, struct error *err)
{
    int64_t version = 0;
    if (!db_run(db, sql_store_lock_schema, DB_NO_ARGS, err) || !read_version(db, &version, err))
        return false;
    if (version == newest_migration())
        return true;
    for (const struct asset *file = assets; file->path; file++) {
        if (migration_number(file) > version && !run_file(db, file, err))
            return false;
    }
    return write_catalog(db, err) && run_folder(db, "sql/functions/", err) &&
           run_folder(db, "sql/views/", err) &&
           db_run(db, sql_store_record_migration, DB_ARGS(DB_INTEGER(newest_migration())), err);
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
    int64_t version = 0;
    if (!migrate_check_server(db, err) || !read_version(db, &version, err))
        return false;
    return version == newest_migration() ||
           db_end(db, db_begin(db, err) && apply_missing(db, err), err);
}
