#include "daemon/store/watched.h"

#include "embedded.h"

json_t *watched_claim(PGconn *db, const json_t *files, struct error *err)
{
    g_autofree char *asked = json_to_text(files);
    /* Two statements, so that the second sees what a claim's last holder wrote. */
    json_auto_t *claims = db_json(db, sql_watch_claim, DB_ARGS(asked), err);
    json_auto_t *known =
        claims ? db_json(db, sql_watch_recall, DB_ARGS(asked, g_get_host_name()), err) : NULL;
    if (!known)
        return NULL;

    json_t *answer = json_object(), *won;
    const char *key;
    json_object_foreach (claims, key, won) {
        json_t *row = json_object_get(known, key);
        if (json_is_true(won))
            json_object_set_new(answer, key, row ? json_incref(row) : json_object());
    }
    return answer;
}

bool watched_record(PGconn *db, const json_t *rows, struct error *err)
{
    g_autofree char *text = json_to_text(rows);
    return json_array_size(rows) == 0 ||
           db_run(db, sql_watch_record, DB_ARGS(text, g_get_host_name()), err);
}

bool watched_note_trials(PGconn *db, const json_t *trials, struct error *err)
{
    g_autofree char *text = json_to_text(trials);
    return json_array_size(trials) == 0 ||
           db_run(db, sql_watch_note_trials, DB_ARGS(text, g_get_host_name()), err);
}

json_t *watched_ungraded_trials(PGconn *db, struct error *err)
{
    return db_json(db, sql_watch_ungraded_trials, DB_ARGS(g_get_host_name()), err);
}

bool watched_forget_trial(PGconn *db, const char *run_id, struct error *err)
{
    return db_run(db, sql_watch_forget_trial, DB_ARGS(g_get_host_name(), run_id), err);
}
