#include "daemon/analysis/decide/agents.h"

#include <string.h>

#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/figures/agent_details.h"
#include "daemon/logs/record/value.h"
#include "daemon/store/wire.h"
#include "embedded.h"

/* A mistyped year would bend the trend of every agent. */
enum { LONGEST_VALUE = 200, FIRST_YEAR = 2000, LAST_YEAR = 2100 };

enum { AGENT, DETAILS, OVERRIDES, ALIASES, BENCHMARK, RESULT_DETAILS };

static void agent_info_free(void *pointer)
{
    struct agent_info *agent = pointer;
    for (size_t i = 0; i < agent->results->len; i++) {
        struct agent_result *result = &g_array_index(agent->results, struct agent_result, i);
        g_free(result->benchmark);
        json_decref(result->details);
    }
    g_array_unref(agent->results);
    g_ptr_array_unref(agent->aliases);
    json_decref(agent->details);
    json_decref(agent->overrides);
    g_free(agent->name);
    g_free(agent);
}

static struct agent_info *read_agent(const PGresult *rows, int row)
{
    struct wire_array aliases = wire_array(rows, row, ALIASES);
    struct agent_info *agent = g_new(struct agent_info, 1);

    *agent = (struct agent_info){
        .name = g_strdup(wire_text(rows, row, AGENT)),
        .details = json_loads(wire_text(rows, row, DETAILS), 0, NULL),
        .overrides = json_loads(wire_text(rows, row, OVERRIDES), 0, NULL),
        .aliases = g_ptr_array_new_with_free_func(g_free),
        .results = g_array_new(FALSE, FALSE, sizeof(struct agent_result)),
    };
    struct agent_details details = agent_details_of(agent->details);
    agent->simulated = agent_is_simulated(&details);
    for (size_t i = 0, count = aliases.count; i < count; i++)
        g_ptr_array_add(agent->aliases, g_strdup(wire_next_text(&aliases)));
    return agent;
}

GPtrArray *agents_load(PGconn *db, const char *agent, struct error *err)
{
    if (agent && !names_check_agent(db, agent, err))
        return NULL;
    g_autoptr(PGresult) rows = db_query_binary(db, sql_decide_agents, DB_ARGS(agent), NULL, err);
    if (!rows)
        return NULL;

    GPtrArray *agents = g_ptr_array_new_with_free_func(agent_info_free);
    struct agent_info *last = NULL;
    for (int row = 0; row < PQntuples(rows); row++) {
        struct agent_result result = {g_strdup(wire_text(rows, row, BENCHMARK)),
                                      json_loads(wire_text(rows, row, RESULT_DETAILS), 0, NULL)};
        if (!last || !g_str_equal(last->name, wire_text(rows, row, AGENT))) {
            last = read_agent(rows, row);
            g_ptr_array_add(agents, last);
        }
        g_array_append_val(last->results, result);
    }
    return agents;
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
    if (g_str_equal(key, "cutoff")) {
        g_autofree char *day = value_last_day(text, (struct spelling){0}, err);
        return json_string(day);
    }
    return g_str_equal(key, "released") ? parse_day(text, err) : json_incref(text);
}

static bool parse_change(const char *word, json_t *changes, struct error *err)
{
    static char *keys[] = {"released", "cutoff", "provider", "model", "scaffold", "version"};
    const GPtrArray known = {(void **)keys, G_N_ELEMENTS(keys)};
    g_auto(GStrv) halves = g_strsplit(word, "=", 2);
    if (g_strv_length(halves) < 2)
        return error_set(err, ERR_USAGE, "expected KEY=VALUE, not '%s'", word);

    g_autofree char *key = g_ascii_strdown(g_strstrip(halves[0]), -1);
    if (!names_contain(&known, key))
        return names_unknown("detail", key, &known, err);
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

static bool is_logged_as_simulated(const struct agent_info *agent)
{
    return agent->simulated && !json_object_get(agent->overrides, "scaffold");
}

bool agents_set(PGconn *db, const char *agent, const json_t *changes, struct error *err)
{
    g_autoptr(GPtrArray) found = agents_load(db, agent, err);
    if (!found)
        return false;
    if (json_text_at(changes, "scaffold") && is_logged_as_simulated(found->pdata[0]))
        return error_set(err, ERR_USAGE, "'%s' is simulated, and its scaffold must go on saying so",
                         agent);
    g_autofree char *text = json_to_text(changes);
    return db_run(db, sql_decide_set_agent, DB_ARGS(agent, text), err);
}
