#include "daemon/store/shards.h"

#include "daemon/store/address.h"
#include "daemon/store/migrate.h"
#include "embedded.h"

static bool require(PGconn *db, const char *question, const char *otherwise, struct error *err)
{
    json_auto_t *answer = db_json(db, question, DB_NO_ARGS, err);
    return json_is_true(answer) || (answer && error_set(err, ERR_USAGE, "%s", otherwise));
}

static bool check_citus(PGconn *db, struct error *err)
{
    return require(db, sql_distribute_has_citus,
                   "this database has no Citus: name a Citus coordinator with --db, and run "
                   "CREATE EXTENSION citus in its database on every node",
                   err) &&
           require(db, sql_distribute_has_workers,
                   "Citus has no worker in this database: add some with citus_add_node()", err);
}

/* The views let go of the tables first, or Citus would copy them to the workers. */
static bool move_tables(PGconn *db, size_t shards, struct error *err)
{
    return db_run(db, sql_distribute_hold_refreshes, DB_NO_ARGS, err) &&
           shards_hold_writers(db, err) &&
           db_run(db, sql_distribute_create_schema, DB_NO_ARGS, err) &&
           migrate_define(db, "sql/shards/", err) &&
           db_run(db, sql_distribute_move_runs, DB_ARGS(DB_INTEGER((int64_t)shards)), err) &&
           db_run(db, sql_distribute_move_rest, DB_NO_ARGS, err);
}

static bool distribute(PGconn *db, size_t shards, struct shard_layout *out, struct error *err)
{
    bool is_distributed = false;

    if (!db_run(db, sql_store_lock_schema, DB_NO_ARGS, err) ||
        !migrate_is_distributed(db, &is_distributed, err) ||
        (!is_distributed && !move_tables(db, shards, err)))
        return false;
    g_autoptr(PGresult) counts = db_query(db, sql_distribute_count_shards, DB_NO_ARGS, err);
    if (counts)
        *out = (struct shard_layout){db_integer(counts, 0, 0), db_integer(counts, 0, 1),
                                     !is_distributed};
    return counts != NULL;
}

bool shards_create(PGconn *db, size_t shards, struct shard_layout *out, struct error *err)
{
    return check_citus(db, err) &&
           db_end(db, db_begin(db, err) && distribute(db, shards, out, err), err);
}

bool shards_stay_local(PGconn *db, json_t *address, struct error *err)
{
    json_auto_t *has_citus = db_json(db, sql_distribute_has_citus, DB_NO_ARGS, err);
    if (json_is_true(has_citus))
        address_add_options(address, "-c citus.enable_ddl_propagation=off");
    return has_citus != NULL;
}

bool shards_hold_writers(PGconn *db, struct error *err)
{
    return db_run(db, sql_distribute_hold_writers, DB_NO_ARGS, err);
}

static bool drop_schema(PGconn *db, struct error *err)
{
    return migrate_define(db, "sql/functions/", err) && migrate_define(db, "sql/views/", err) &&
           db_run(db, sql_distribute_drop_schema, DB_NO_ARGS, err);
}

bool shards_forget(PGconn *db, struct error *err)
{
    bool is_distributed = false;
    return migrate_is_distributed(db, &is_distributed, err) &&
           (!is_distributed || db_end(db, db_begin(db, err) && drop_schema(db, err), err));
}
