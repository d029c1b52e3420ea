#include "daemon/store/retraction.h"

#include <stdlib.h>

#include "embedded.h"

static char *operator_name(void)
{
    const char *behind_sudo = g_getenv("SUDO_USER");
    g_autofree char *name =
        g_strconcat(behind_sudo ? behind_sudo : g_get_user_name(), "@", g_get_host_name(), NULL);
    return g_utf8_make_valid(name, -1);
}

/* Says in the outcome how many votes came or went. Their uploads wait for the lock too. */
static json_t *run_counting_votes(PGconn *db, const char *sql, struct db_args args,
                                  struct error *err)
{
    json_auto_t *before = db_json(db, sql_votes_count, DB_NO_ARGS, err);
    json_auto_t *outcome = before ? db_json(db, sql, args, err) : NULL;
    json_auto_t *after = outcome ? db_json(db, sql_votes_count, DB_NO_ARGS, err) : NULL;
    const char *key;
    json_t *count;

    json_object_foreach (after, key, count) {
        json_int_t change =
            json_integer_value(count) - json_integer_value(json_object_get(before, key));
        if (change)
            json_object_set_new(outcome, key, json_integer(llabs(change)));
    }
    return after ? json_incref(outcome) : NULL;
}

static json_t *run_alone(PGconn *db, const char *sql, struct db_args args, bool dry_run,
                         struct error *err)
{
    bool locked = db_begin(db, err) && db_run(db, sql_retract_lock, DB_NO_ARGS, err);
    json_auto_t *outcome = locked ? run_counting_votes(db, sql, args, err) : NULL;
    return db_end(db, outcome && !dry_run, err) || dry_run ? json_incref(outcome) : NULL;
}

/* A source is stored under the absolute path that it was read by, and that may have had links. */
static json_t *retract_source(PGconn *db, const char *source, const char *row, const char *purge,
                              bool dry_run, struct error *err)
{
    g_autofree char *absolute = g_canonicalize_filename(source, NULL);
    g_autofree char *real = realpath(source, NULL);
    g_autofree char *one = g_utf8_make_valid(absolute, -1);
    g_autofree char *other = g_utf8_make_valid(real ? real : absolute, -1);
    return run_alone(db, sql_retract_source, DB_ARGS(row, one, other, purge), dry_run, err);
}

static bool check_made(const struct retraction *asked, const json_t *outcome, struct error *err)
{
    if (json_object_get(outcome, "already"))
        return error_set(err, ERR_USAGE, "'%s' is already withdrawn, by retraction %.0f",
                         asked->source ?: asked->batch ?: asked->annotator,
                         json_number_at(outcome, "already"));
    if (!json_is_null(outcome))
        return true;
    if (asked->annotator)
        return error_set(err, ERR_USAGE,
                         "no stored annotation%s is by '%s'; the view relix.annotations lists them",
                         asked->agent || asked->benchmark ? " of that agent and benchmark" : "",
                         asked->annotator);
    if (asked->source)
        return error_set(err, ERR_USAGE,
                         "no source has the name, path, digest or number '%s'; the view "
                         "relix.sources lists them",
                         asked->source);
    return error_set(err, ERR_USAGE, "no stored run%s is in the batch '%s'",
                     asked->agent || asked->benchmark ? " of that agent and benchmark" : "",
                     asked->batch);
}

json_t *retraction_make(PGconn *db, const struct retraction *retraction, bool dry_run,
                        struct error *err)
{
    g_autofree char *made_by = operator_name();
    json_auto_t *record = json_pack(
        "{ss?, ss?, ss?, ss?, ss?, ss?, ss}", "annotator", retraction->annotator, "source",
        retraction->source, "batch", retraction->batch, "agent", retraction->agent, "benchmark",
        retraction->benchmark, "reason", retraction->reason, "made_by", made_by);
    g_autofree char *row = json_to_text(record);
    const char *purge = retraction->purge ? "true" : "false";
    json_auto_t *outcome =
        retraction->source
            ? retract_source(db, retraction->source, row, purge, dry_run, err)
            : run_alone(db, retraction->batch ? sql_retract_batch : sql_retract_annotator,
                        DB_ARGS(row, purge), dry_run, err);
    return outcome && check_made(retraction, outcome, err) ? json_incref(outcome) : NULL;
}

static void explain_no_undo(PGconn *db, int64_t id, struct error *err)
{
    json_auto_t *all = retraction_list(db, err);
    size_t i;
    json_t *row;

    error_set(err, ERR_USAGE, "there is no retraction %s; see 'relix retract --list'",
              DB_INTEGER(id));
    json_array_foreach (all, i, row) {
        if (json_integer_value(json_object_get(row, "id")) == id)
            error_set(err, ERR_USAGE, "retraction %s %s", DB_INTEGER(id),
                      json_text_at(row, "purged_at") ? "was purged; only its logs can bring it back"
                                                     : "is already undone");
    }
}

json_t *retraction_undo(PGconn *db, int64_t id, bool dry_run, struct error *err)
{
    g_autofree char *undone_by = operator_name();
    json_t *outcome =
        run_alone(db, sql_retract_undo, DB_ARGS(DB_INTEGER(id), undone_by), dry_run, err);
    if (!json_is_null(outcome))
        return outcome;
    explain_no_undo(db, id, err);
    return NULL;
}

json_t *retraction_list(PGconn *db, struct error *err)
{
    return db_json(db, sql_retract_list, DB_NO_ARGS, err);
}
