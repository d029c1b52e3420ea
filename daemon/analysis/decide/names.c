#include "daemon/analysis/decide/names.h"

#include "daemon/base/text.h"
#include "embedded.h"

enum { MOST_LISTED = 8 };

char *names_join(const json_t *names, size_t most)
{
    size_t count = json_array_size(names), shown = MIN(count, most);
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(text, i + 1 == count ? " and " : ", ");
        g_string_append(text, json_string_value(json_array_get(names, i)));
    }
    if (shown < count)
        g_string_append_printf(text, " and %zu more", count - shown);
    return g_string_free(text, FALSE);
}

json_t *names_of_keys(json_t *object)
{
    json_t *names = json_array();
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    return names;
}

bool names_unknown(const char *what, const char *typed, const json_t *known, struct error *err)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(known); i++)
        g_ptr_array_add(candidates, (char *)json_string_value(json_array_get(known, i)));
    g_autofree char *hint = text_suggestion_among(typed, candidates);
    g_autofree char *list = names_join(known, MOST_LISTED);

    if (*hint || candidates->len == 0)
        return error_set(err, ERR_USAGE, "no %s named '%s'%s", what, typed, hint);
    return error_set(err, ERR_USAGE, "no %s named '%s'; there %s %s", what, typed,
                     candidates->len == 1 ? "is only" : "are", list);
}

/* An alias is not followed, since the published name can pool it with other runs. */
static bool check_name(const json_t *names, const char *kind, const char *typed, struct error *err)
{
    const json_t *known = json_object_get(names, kind);
    const char *published =
        json_text_at(json_object_get(json_object_get(names, "aliases"), kind), typed);

    if (json_array_has_text(known, typed))
        return true;
    if (json_array_size(known) == 0)
        return error_set(err, ERR_USAGE, "no runs are stored yet; add some with 'relix ingest'");
    if (published)
        return error_set(err, ERR_USAGE, "the %s '%s' is an alias; use '%s'", kind, typed,
                         published);
    return names_unknown(kind, typed, known, err);
}

bool names_check_agent(PGconn *db, const char *agent, struct error *err)
{
    json_auto_t *names = db_json(db, sql_decide_names, DB_NO_ARGS, err);
    return names && check_name(names, "agent", agent, err);
}

static bool check_result(const json_t *benchmarks_of, const char *agent, const char *benchmark,
                         struct error *err)
{
    const json_t *benchmarks = json_object_get(benchmarks_of, agent);
    if (json_array_has_text(benchmarks, benchmark))
        return true;
    g_autofree char *list = names_join(benchmarks, MOST_LISTED);
    return error_set(err, ERR_USAGE, "'%s' has no runs on '%s', only on %s", agent, benchmark,
                     list);
}

static char *only_benchmark(const json_t *benchmarks_of, const char *const *agents,
                            struct error *err)
{
    json_auto_t *shared = json_copy(json_object_get(benchmarks_of, agents[0]));
    for (const char *const *agent = agents + 1; *agent; agent++) {
        for (size_t i = json_array_size(shared); i-- > 0;) {
            const char *benchmark = json_string_value(json_array_get(shared, i));
            if (!json_array_has_text(json_object_get(benchmarks_of, *agent), benchmark))
                json_array_remove(shared, i);
        }
    }
    if (json_array_size(shared) == 1)
        return g_strdup(json_string_value(json_array_get(shared, 0)));

    g_autofree char *list = names_join(shared, MOST_LISTED);
    if (json_array_size(shared) == 0)
        error_set(err, ERR_USAGE, "'%s' and '%s' share no benchmark", agents[0], agents[1]);
    else
        error_set(err, ERR_USAGE, "name a benchmark with --benchmark; there are %s", list);
    return NULL;
}

char *names_benchmark(PGconn *db, const char *typed, const char *const *agents, struct error *err)
{
    json_auto_t *names = db_json(db, sql_decide_names, DB_NO_ARGS, err);
    if (!names || (typed && !check_name(names, "benchmark", typed, err)))
        return NULL;

    const json_t *benchmarks_of = json_object_get(names, "benchmarks_of");
    for (const char *const *agent = agents; *agent; agent++) {
        if (!check_name(names, "agent", *agent, err) ||
            (typed && !check_result(benchmarks_of, *agent, typed, err)))
            return NULL;
    }
    return typed ? g_strdup(typed) : only_benchmark(benchmarks_of, agents, err);
}
