#include "daemon/publish/data/describe_preferences.h"

#include "daemon/analysis/preference/ratings.h"
#include "daemon/publish/data/describe.h"
#include "daemon/publish/data/documents.h"

static json_t *describe_rank(size_t rank)
{
    return rank ? json_integer((json_int_t)rank) : json_null();
}

static json_t *describe_agent(const char *benchmark, const struct rated_agent *agent)
{
    const struct estimate *rating = &agent->rating;
    return json_pack(
        "{ss, ss, so, so, so, so, so, so, so, so, sI, sI, sI, sI, ss?}", "agent", agent->agent,
        "benchmark", benchmark, "strength", json_number_or_null(agent->strength), "rating",
        json_number_or_null(rating->value), "low", json_number_or_null(rating->low), "high",
        json_number_or_null(rating->high), "se", json_number_or_null(rating->se), "rank",
        describe_rank(agent->rank), "rank_low", describe_rank(agent->rank_low), "rank_high",
        describe_rank(agent->rank_high), "wins", (json_int_t)agent->wins, "losses",
        (json_int_t)agent->losses, "ties", (json_int_t)agent->ties, "tasks",
        (json_int_t)rating->tasks, "unrated", rating->unmeasured);
}

static json_t *describe_votes(const char *benchmark, const struct preferences *p)
{
    g_autoptr(Arena) arena = arena_new();
    return json_pack(
        "{ss, sI, sI, sI, sI, sI, sI, sI, sI, so, so, so}", "name", benchmark, "votes",
        (json_int_t)p->votes, "tasks", (json_int_t)p->tasks, "first_wins",
        (json_int_t)p->first_wins, "second_wins", (json_int_t)p->second_wins, "ties",
        (json_int_t)p->ties, "set_apart", (json_int_t)p->set_apart, "asked_in_both_orders",
        (json_int_t)p->swapped, "same_in_both_orders", (json_int_t)p->steadfast, "position_bias",
        describe_estimate(&p->position_bias), "length_bias", describe_estimate(&p->length_bias),
        "notes", json_texts(ratings_notes(p, arena)));
}

json_t *document_of_preferences(void)
{
    return json_pack("{si, s[], s[]}", "schema_version", DOCUMENT_SCHEMA_VERSION, "benchmarks",
                     "agents");
}

void document_add_preferences(json_t *document, const char *benchmark,
                              const struct preferences *preferences)
{
    json_array_append_new(json_array_at(document, "benchmarks"),
                          describe_votes(benchmark, preferences));
    for (size_t a = 0; a < preferences->agent_count; a++)
        json_array_append_new(json_array_at(document, "agents"),
                              describe_agent(benchmark, &preferences->agents[a]));
}
