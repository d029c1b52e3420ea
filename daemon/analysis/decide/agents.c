#include "daemon/analysis/decide/agents.h"

#include <string.h>

#include "daemon/analysis/benchmark_samples.h"
#include "daemon/analysis/decide/names.h"
#include "daemon/logs/record/value.h"
#include "embedded.h"

/* A mistyped year would bend the trend of every agent. */
enum { LONGEST_VALUE = 200, FIRST_YEAR = 2000, LAST_YEAR = 2100 };

json_t *agents_describe(PGconn *db, const char *agent, struct error *err)
{
    if (agent && !names_check_agent(db, agent, err))
        return NULL;
    return db_json(db, sql_decide_agents, DB_ARGS(agent), err);
}

static json_t *parse_day(const json_t *text, struct error *err)
{
    int64_t time;
    if (!value_time(text, (struct spelling){0}, &time, err))
        return NULL;

    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC);
    int year = moment ? g_date_time_get_year(moment) : 0;
    if (year < FIRST_YEAR || year > LAST_YEAR) {
        error_set(err, ERR_USAGE, "expected a day from %d to %d, such as 2025-01-31, not '%s'",
                  FIRST_YEAR, LAST_YEAR, json_string_value(text));
        return NULL;
    }
    g_autofree char *day = g_date_time_format(moment, "%F");
    return json_string(day);
}

static json_t *parse_value(const char *key, const char *typed, struct error *err)
{
    json_auto_t *text = json_string(typed);
    if (!*typed)
        return json_null();
    if (!text || g_utf8_strlen(typed, -1) > LONGEST_VALUE) {
        error_set(err, ERR_USAGE, "expected UTF-8 text of at most %d characters", LONGEST_VALUE);
        return NULL;
    }
    return g_str_equal(key, "released") ? parse_day(text, err) : json_incref(text);
}

static bool parse_change(const char *word, json_t *changes, struct error *err)
{
    json_auto_t *keys =
        json_pack("[sssss]", "released", "provider", "model", "scaffold", "version");
    g_auto(GStrv) halves = g_strsplit(word, "=", 2);
    if (g_strv_length(halves) < 2)
        return error_set(err, ERR_USAGE, "expected KEY=VALUE, not '%s'", word);

    g_autofree char *key = g_ascii_strdown(g_strstrip(halves[0]), -1);
    if (!json_array_has_text(keys, key))
        return names_unknown("detail", key, keys, err);
    if (json_object_get(changes, key))
        return error_set(err, ERR_USAGE, "%s is given twice", key);
    return json_object_set_new(changes, key, parse_value(key, g_strstrip(halves[1]), err)) == 0 ||
           error_wrap(err, "%s", key);
}

json_t *agents_parse_changes(char *const *words, struct error *err)
{
    json_auto_t *changes = json_object();
    for (; *words; words++) {
        if (!parse_change(*words, changes, err))
            return NULL;
    }
    return json_incref(changes);
}

static bool is_logged_as_simulated(const json_t *agent)
{
    return agent_is_simulated(json_object_get(agent, "details")) &&
           !json_object_get(json_object_get(agent, "overrides"), "scaffold");
}

bool agents_set(PGconn *db, const char *agent, const json_t *changes, struct error *err)
{
    json_auto_t *found = agents_describe(db, agent, err);
    if (!found)
        return false;
    if (json_text_at(changes, "scaffold") && is_logged_as_simulated(json_array_get(found, 0)))
        return error_set(err, ERR_USAGE, "'%s' is simulated, and its scaffold must go on saying so",
                         agent);
    g_autofree char *text = json_to_text(changes);
    return db_run(db, sql_decide_set_agent, DB_ARGS(agent, text), err);
}
