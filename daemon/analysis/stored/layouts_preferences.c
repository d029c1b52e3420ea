#include "daemon/analysis/stored/layouts.h"
#include "metrics/preference/preferences.h"

static void layout_rated_agent(struct codec *row, void *item)
{
    struct rated_agent *agent = item;
    codec_text(row, &agent->agent);
    codec_count(row, &agent->wins);
    codec_count(row, &agent->losses);
    codec_count(row, &agent->ties);
    codec_row(row, layout_estimate, &agent->rating);
    codec_real(row, &agent->strength);
    codec_count(row, &agent->rank);
    codec_count(row, &agent->rank_low);
    codec_count(row, &agent->rank_high);
}

void layout_preferences(struct codec *row, void *item)
{
    struct preferences *preferences = item;
    codec_count(row, &preferences->votes);
    codec_count(row, &preferences->tasks);
    codec_count(row, &preferences->first_wins);
    codec_count(row, &preferences->second_wins);
    codec_count(row, &preferences->ties);
    codec_count(row, &preferences->set_apart);
    codec_count(row, &preferences->swapped);
    codec_count(row, &preferences->steadfast);
    codec_row(row, layout_estimate, &preferences->position_bias);
    codec_row(row, layout_estimate, &preferences->length_bias);
    CODEC_ROWS(row, layout_rated_agent, preferences->agents, preferences->agent_count);
}
