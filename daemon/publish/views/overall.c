#include "daemon/publish/views/overall.h"

#include "daemon/base/texts.h"
#include "daemon/publish/charts/agents.h"
#include "daemon/publish/views/leaderboard.h"

static bool shares_benchmarks(const struct result *mean)
{
    return texts_count(mean->benchmarks) > 1 && mean->rank.group_size > 1;
}

/* {shown, more} */
static json_t *first_sentences(const char *const *sentences, size_t most)
{
    json_t *shown = json_array();
    for (size_t i = 0; i < most && sentences[i]; i++)
        json_array_append_new(shown, json_string(sentences[i]));
    return json_pack("{so sI}", "shown", shown, "more",
                     (json_int_t)(texts_count(sentences) - json_array_size(shown)));
}

json_t *overall_view(const struct overall_figures *overall, size_t most)
{
    struct results all = overall->results;
    g_autofree struct result *means = g_new(struct result, all.count + 1);
    struct results shared = {means};

    for (size_t i = 0; i < all.count; i++) {
        if (shares_benchmarks(&all.items[i]))
            means[shared.count++] = all.items[i];
    }
    if (shared.count == 0)
        return NULL;
    g_autofree const char **adjustments = results_adjustments(shared);
    g_auto(GStrv) left_out = results_left_out(shared);
    bool has_charts = shares_benchmarks(all.items) && shared.count <= most;
    return json_pack("{sb so so* so so sI}", "simulated", results_count_simulated(shared) > 0,
                     "board", leaderboard_of(shared, most), "charts",
                     has_charts ? charts_of_agents(shared, &overall->trend.fit) : NULL,
                     "adjustments", first_sentences(adjustments, most), "left_out",
                     first_sentences((const char *const *)left_out, most), "apart",
                     (json_int_t)(all.count - shared.count));
}
