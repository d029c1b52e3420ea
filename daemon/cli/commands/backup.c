/* pg_dump and pg_restore with the right options, and with the private cluster kept running. */
#include <string.h>
#include <unistd.h>

#include "daemon/cli/output_file.h"
#include "daemon/cli/postgres_client.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/store/address.h"
#include "daemon/store/migrate.h"
#include "daemon/store/shards.h"
#include "embedded.h"

/* It does not migrate: a backup may be wanted before an upgrade, and a restore needs no tables. */
static bool connect_as_is(struct invocation *call, bool *has_relix, struct error *err)
{
    if (!session_open_store(call, err) ||
        !(call->db = db_connect(store_conninfo(call->store), err)))
        return false;
    json_auto_t *found = db_json(call->db, sql_store_has_schema, DB_NO_ARGS, err);
    *has_relix = json_is_true(found);
    return found != NULL;
}

/* Owners and grants are left out, because another server lacks the roles that they name. A newer
 * pg_dump than the server's would write a file that this server cannot restore. */
static bool dump(struct invocation *call, FILE *file, struct error *err)
{
    json_auto_t *address = address_of(call->db);
    g_autofree char *pg_dump = store_client_program(call->store, call->db, "pg_dump");
    const char *argv[] = {pg_dump,
                          "--format=custom",
                          "--no-owner",
                          "--no-privileges",
                          "--schema=relix|relix_store|relix_shards",
                          NULL};
    return postgres_client_run(call, address, argv, fileno(file), err);
}

/* pg_dump sees one moment on one server, but not on several. */
static bool dump_one_moment(struct invocation *call, FILE *file, struct error *err)
{
    PGconn *db = call->db;
    bool is_distributed = false;

    if (!migrate_is_distributed(db, &is_distributed, err))
        return false;
    if (!is_distributed)
        return dump(call, file, err);
    return db_end(db, db_begin(db, err) && shards_hold_writers(db, err) && dump(call, file, err),
                  err);
}

static bool back_up(struct invocation *call, const char *path, struct error *err)
{
    bool has_relix = false;
    struct output output;

    if (output_is_stdout(path) && (call->json || isatty(STDOUT_FILENO)))
        return error_set(err, ERR_USAGE, "a backup is binary: name a file, or redirect the output");
    if (!connect_as_is(call, &has_relix, err))
        return false;
    if (!has_relix)
        return error_set(err, ERR_USAGE,
                         "relix has stored nothing in this database; check --db or --data-dir");
    return output_open(&output, path, 0600, err) &&
           output_close(&output, dump_one_moment(call, output.stream, err), err);
}

static bool finish_restoring(struct invocation *call, const char *path, struct error *err)
{
    json_auto_t *found = db_json(call->db, sql_store_has_schema, DB_NO_ARGS, err);
    if (found && !json_is_true(found))
        return error_set(err, ERR_INPUT, "%s is not a backup of relix", path);
    return found && migrate(call->db, err) && shards_forget(call->db, err) &&
           db_run(call->db, sql_store_after_restore, DB_NO_ARGS, err);
}

static bool restore(struct invocation *call, const char *path, struct error *err)
{
    bool has_relix = false;

    if (!connect_as_is(call, &has_relix, err))
        return false;
    if (has_relix)
        return error_set(err, ERR_USAGE,
                         "relix already uses this database; restore into a new --data-dir, or "
                         "into an empty database with --db");
    json_auto_t *address = address_of(call->db);
    g_autofree char *pg_restore = store_client_program(call->store, call->db, "pg_restore");
    const char *argv[] = {pg_restore,   "--single-transaction",
                          "--no-owner", "--no-privileges",
                          "--",         strcmp(path, "-") == 0 ? NULL : path,
                          NULL};
    return migrate_check_server(call->db, err) && shards_stay_local(call->db, address, err) &&
           postgres_client_run(call, address, argv, STDOUT_FILENO, err) &&
           finish_restoring(call, path, err);
}

static enum exit_status report_done(const struct invocation *call, const char *what)
{
    g_autofree char *path = g_utf8_make_valid(call->operands[0], -1);
    json_auto_t *answer = json_pack("{ss}", "file", path);

    if (call->json)
        print_json(answer);
    else if (!call->quiet && !output_is_stdout(path))
        print_message("%s %s", what, path);
    return EXIT_DONE;
}

static enum exit_status run_backup(struct invocation *call, struct error *err)
{
    return back_up(call, call->operands[0], err) ? report_done(call, "wrote") : EXIT_TROUBLE;
}

static enum exit_status run_restore(struct invocation *call, struct error *err)
{
    return restore(call, call->operands[0], err) ? report_done(call, "restored") : EXIT_TROUBLE;
}

const struct command command_backup = {
    .name = "backup",
    .operands = "FILE",
    .summary = "save the whole store to a file",
    .description = "Saves the store as it is at one moment, with pg_dump. Uploads go on meanwhile, "
                   "unless the store is distributed. The file holds runs, history, settings and "
                   "the hashes of tokens. A FILE of - is standard output.",
    .example = "relix backup relix.dump",
    .least_operands = 1,
    .most_operands = 1,
    .run = run_backup,
};

const struct command command_restore = {
    .name = "restore",
    .operands = "FILE",
    .summary = "load a backup into an empty store",
    .description = "Runs pg_restore in one transaction, into a database or data directory that "
                   "relix has not used yet. A FILE of - is standard input.",
    .example = "relix restore relix.dump --db postgresql://relix@localhost/relix",
    .least_operands = 1,
    .most_operands = 1,
    .run = run_restore,
};
