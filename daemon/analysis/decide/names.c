#include "daemon/analysis/decide/names.h"

#include <string.h>

#include "daemon/base/text.h"
#include "embedded.h"

enum { MOST_LISTED = 8, DIGEST_DIGITS = 6 };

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
static bool check_not_alias(PGconn *db, const char *kind, const char *typed, struct error *err)
{
    g_autofree char *valid = g_utf8_make_valid(typed, -1);
    g_autoptr(GPtrArray) published = names_query(db, sql_decide_alias, DB_ARGS(kind, valid), err);
    return published &&
           (published->len == 0 || error_set(err, ERR_USAGE, "the %s '%s' is an alias; use '%s'",
                                             kind, typed, (char *)published->pdata[0]));
}

static bool check_name(PGconn *db, const GPtrArray *known, const char *kind, const char *typed,
                       struct error *err)
{
    if (names_contain(known, typed))
        return true;
    if (known->len == 0)
        return error_set(err, ERR_USAGE, "no runs are stored yet; add some with 'relix ingest'");
    return check_not_alias(db, kind, typed, err) && names_unknown(kind, typed, known, err);
}

bool names_check_agent(PGconn *db, const char *agent, struct error *err)
{
    g_autoptr(GPtrArray) known = names_query(db, sql_decide_agent_names, DB_ARGS(NULL), err);
    return known && check_name(db, known, "agent", agent, err);
}

/* Of the names that start so, those that go on with just the +DIGEST of their settings win. */
static GPtrArray *names_starting(const GPtrArray *known, const char *start)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new(), with_digest = g_ptr_array_new();

    for (size_t i = 0; *start && i < known->len; i++) {
        char *name = known->pdata[i];
        if (!g_str_has_prefix(name, start))
            continue;
        const char *rest = name + strlen(start);
        g_ptr_array_add(all, name);
        if (rest[0] == '+' && strlen(rest + 1) >= DIGEST_DIGITS &&
            !rest[1 + strspn(rest + 1, "0123456789abcdef")])
            g_ptr_array_add(with_digest, name);
    }
    return g_ptr_array_ref(with_digest->len > 0 ? with_digest : all);
}

/* The ways to read the text: whole, and then cut at each @ from the last to the first. */
static GArray *readings_of(const char *typed, struct arena *arena)
{
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(struct agent_name));

    g_array_append_vals(readings, &(struct agent_name){arena_text(arena, typed)}, 1);
    for (int at = (int)strlen(typed) - 1; at > 0; at--) {
        struct agent_name reading = {.selector = typed + at + 1};
        if (typed[at] != '@')
            continue;
        reading.agent = arena_printf(arena, "%.*s", at, typed);
        g_array_append_val(readings, reading);
    }
    return readings;
}

/* Leaves out->agent NULL when no name starts so. */
static bool complete_name(PGconn *db, const GPtrArray *known, struct agent_name reading,
                          struct agent_name *out, struct arena *arena, struct error *err)
{
    g_assert(reading.agent);
    g_autoptr(GPtrArray) fitting = names_starting(known, reading.agent);
    g_autofree char *list = names_join(fitting, MOST_LISTED);

    if (!check_not_alias(db, "agent", reading.agent, err))
        return false;
    if (fitting->len > 1)
        return error_set(err, ERR_USAGE, "'%s' is the start of more than one agent: %s",
                         reading.agent, list);
    if (fitting->len == 1)
        *out = (struct agent_name){arena_text(arena, fitting->pdata[0]), reading.selector};
    return true;
}

bool names_find_agent(PGconn *db, const char *benchmark, const char *typed, struct agent_name *out,
                      struct arena *arena, struct error *err)
{
    g_autoptr(GPtrArray) all = names_query(db, sql_decide_agent_names, DB_ARGS(NULL), err);
    g_autoptr(GPtrArray) here =
        all ? names_query(db, sql_decide_agent_names, DB_ARGS(benchmark), err) : NULL;
    g_autoptr(GArray) readings = readings_of(typed, arena);
    const struct agent_name *reading = (struct agent_name *)readings->data;
    if (!here)
        return false;

    *out = (struct agent_name){0};
    for (size_t i = 0; i < readings->len && !out->agent; i++) {
        if (names_contain(all, reading[i].agent))
            *out = reading[i];
    }
    for (size_t i = 0; i < readings->len && !out->agent; i++) {
        if (!complete_name(db, here, reading[i], out, arena, err))
            return false;
    }
    return out->agent ||
           check_name(db, all, "agent", reading[MIN(1, readings->len - 1)].agent, err);
}

/* Takes out of `shared` the benchmarks on which the agent has no run. */
static bool keep_benchmarks_of(PGconn *db, const char *agent, const char *typed, GPtrArray *shared,
                               struct error *err)
{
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

static bool find_agents(PGconn *db, const char *agent, const char *other, struct named_runs *named,
                        struct arena *arena, struct error *err)
{
    if (!names_find_agent(db, named->benchmark, agent, &named->agents[0], arena, err))
        return false;
    if (!other)
        return true;

    struct error unknown;
    if (other[0] == '@' && !names_check_agent(db, other, &unknown))
        other = arena_printf(arena, "%s%s", named->agents[0].agent, other);
    return names_find_agent(db, named->benchmark, other, &named->agents[1], arena, err);
}

bool names_resolve(PGconn *db, const char *benchmark, const char *agent, const char *other,
                   struct named_runs *out, struct arena *arena, struct error *err)
{
    g_autoptr(GPtrArray) shared = names_query(db, sql_decide_benchmark_names, DB_ARGS(NULL), err);

    *out = (struct named_runs){benchmark, .count = (agent != NULL) + (other != NULL)};
    if (!shared || (benchmark && !check_name(db, shared, "benchmark", benchmark, err)) ||
        (agent && !find_agents(db, agent, other, out, arena, err)))
        return false;
    for (size_t i = 0; i < out->count; i++) {
        if (!keep_benchmarks_of(db, out->agents[i].agent, benchmark, shared, err))
            return false;
    }
    if (!benchmark && shared->len == 1)
        out->benchmark = arena_text(arena, shared->pdata[0]);
    if (out->benchmark)
        return true;

    g_autofree char *list = names_join(shared, MOST_LISTED);
    if (shared->len == 0)
        return error_set(err, ERR_USAGE, "'%s' and '%s' share no benchmark", out->agents[0].agent,
                         out->agents[1].agent);
    return error_set(err, ERR_USAGE, "name a benchmark with --benchmark; there are %s", list);
}
