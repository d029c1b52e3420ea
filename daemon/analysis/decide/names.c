#include "daemon/analysis/decide/names.h"

#include "daemon/base/text.h"
#include "embedded.h"

enum { MOST_LISTED = 8 };

char *names_join(const GPtrArray *names, size_t most)
{
    size_t count = names->len, shown = MIN(count, most);
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(text, i + 1 == count ? " and " : ", ");
        g_string_append(text, names->pdata[i]);
    }
    if (shown < count)
        g_string_append_printf(text, " and %zu more", count - shown);
    return g_string_free(text, FALSE);
}

GPtrArray *names_query(PGconn *db, const char *sql, struct db_args args, struct error *err)
{
    g_autoptr(PGresult) rows = db_query(db, sql, args, err);
    if (!rows)
        return NULL;

    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (int row = 0; row < PQntuples(rows); row++)
        g_ptr_array_add(names, g_strdup(PQgetvalue(rows, row, 0)));
    return names;
}

bool names_contain(const GPtrArray *names, const char *name)
{
    for (size_t i = 0; i < names->len; i++) {
        if (g_str_equal(names->pdata[i], name))
            return true;
    }
    return false;
}

bool names_unknown(const char *what, const char *typed, const GPtrArray *known, struct error *err)
{
    g_autofree char *hint = text_suggestion_among(typed, known);
    g_autofree char *list = names_join(known, MOST_LISTED);

    if (*hint || known->len == 0)
        return error_set(err, ERR_USAGE, "no %s named '%s'%s", what, typed, hint);
    return error_set(err, ERR_USAGE, "no %s named '%s'; there %s %s", what, typed,
                     known->len == 1 ? "is only" : "are", list);
}

/* An alias is not followed, since the published name can pool it with other runs. */
static bool check_name(PGconn *db, const GPtrArray *known, const char *kind, const char *typed,
                       struct error *err)
{
    if (names_contain(known, typed))
        return true;
    if (known->len == 0)
        return error_set(err, ERR_USAGE, "no runs are stored yet; add some with 'relix ingest'");

    g_autofree char *valid = g_utf8_make_valid(typed, -1);
    g_autoptr(GPtrArray) published = names_query(db, sql_decide_alias, DB_ARGS(kind, valid), err);
    if (published && published->len > 0)
        return error_set(err, ERR_USAGE, "the %s '%s' is an alias; use '%s'", kind, typed,
                         (char *)published->pdata[0]);
    return published && names_unknown(kind, typed, known, err);
}

bool names_check_agent(PGconn *db, const char *agent, struct error *err)
{
    g_autoptr(GPtrArray) known = names_query(db, sql_decide_agent_names, DB_NO_ARGS, err);
    return known && check_name(db, known, "agent", agent, err);
}

/* Takes out of `shared` the benchmarks on which the agent has no run. */
static bool keep_benchmarks_of(PGconn *db, const char *agent, const char *typed, GPtrArray *shared,
                               struct error *err)
{
    if (!names_check_agent(db, agent, err))
        return false;
    g_autoptr(GPtrArray) own = names_query(db, sql_decide_benchmark_names, DB_ARGS(agent), err);
    if (!own)
        return false;
    for (guint i = shared->len; i-- > 0;) {
        if (!names_contain(own, shared->pdata[i]))
            g_ptr_array_remove_index(shared, i);
    }
    if (!typed || names_contain(own, typed))
        return true;
    g_autofree char *list = names_join(own, MOST_LISTED);
    return error_set(err, ERR_USAGE, "'%s' has no runs on '%s', only on %s", agent, typed, list);
}

char *names_benchmark(PGconn *db, const char *typed, const char *const *agents, struct error *err)
{
    g_autoptr(GPtrArray) shared = names_query(db, sql_decide_benchmark_names, DB_ARGS(NULL), err);
    if (!shared || (typed && !check_name(db, shared, "benchmark", typed, err)))
        return NULL;
    for (const char *const *agent = agents; *agent; agent++) {
        if (!keep_benchmarks_of(db, *agent, typed, shared, err))
            return NULL;
    }
    if (typed || shared->len == 1)
        return g_strdup(typed ? typed : shared->pdata[0]);

    g_autofree char *list = names_join(shared, MOST_LISTED);
    if (shared->len == 0)
        error_set(err, ERR_USAGE, "'%s' and '%s' share no benchmark", agents[0], agents[1]);
    else
        error_set(err, ERR_USAGE, "name a benchmark with --benchmark; there are %s", list);
    return NULL;
}
