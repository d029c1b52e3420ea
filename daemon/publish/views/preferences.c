#include "daemon/publish/views/preferences.h"

#include "daemon/analysis/preference/ratings.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

static json_t *rating_view(const struct estimate *rating)
{
    if (rating->unmeasured)
        return json_null();
    return json_pack(
        "{ss ss}", "value", number_fixed(rating->value, 0, NUMBER_TYPESET).text, "range",
        isfinite(rating->low) ? number_interval(rating, 0, NUMBER_TYPESET).text : "no interval");
}

static json_t *row_of(const struct rated_agent *agent, const struct result *result)
{
    json_t *rank = agent->rank
                       ? json_pack("{sI so}", "value", (json_int_t)agent->rank, "range",
                                   json_sprintf("%zu–%zu", agent->rank_low, agent->rank_high))
                       : NULL;

    return json_pack("{ss so* so ss* sI sI sI so* so* so*}", "agent", agent->agent, "rank", rank,
                     "rating", rating_view(&agent->rating), "unrated", agent->rating.unmeasured,
                     "wins", (json_int_t)agent->wins, "losses", (json_int_t)agent->losses, "ties",
                     (json_int_t)agent->ties, "result", result ? result_caption(result) : NULL,
                     "reliability", result ? figure_in(result->metrics, METRIC_RELIABILITY) : NULL,
                     "accuracy", result ? figure_in(result->metrics, METRIC_ACCURACY) : NULL);
}

json_t *preferences_view(const struct preferences *preferences, struct results results)
{
    if (preferences->votes == 0)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    json_t *rows = json_array();

    for (size_t a = 0; a < preferences->agent_count; a++) {
        const struct rated_agent *agent = &preferences->agents[a];
        json_array_append_new(rows, row_of(agent, results_find(results, agent->agent)));
    }
    return json_pack("{sI sI so so}", "votes", (json_int_t)preferences->votes, "tasks",
                     (json_int_t)preferences->tasks, "rows", rows, "notes",
                     json_texts(ratings_notes(preferences, arena)));
}
