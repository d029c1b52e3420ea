#include "daemon/cli/print/preferences_text.h"

#include "daemon/analysis/number_text.h"
#include "daemon/analysis/preference/ratings.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"

static void add_row(struct table *table, const struct rated_agent *agent)
{
    const struct estimate *rating = &agent->rating;

    if (agent->rank)
        table_add(table, "%zu (%zu-%zu)", agent->rank, agent->rank_low, agent->rank_high);
    else
        table_add(table, "-");
    table_add(table, "%s", agent->agent);
    table_add(table, "%s", number_fixed(rating->value, 0, NUMBER_PLAIN).text);
    table_add(table, "%s",
              isfinite(rating->low) ? number_interval(rating, 0, NUMBER_PLAIN).text : "-");
    table_add(table, "%zu", agent->wins);
    table_add(table, "%zu", agent->losses);
    table_add(table, "%zu", agent->ties);
}

static void print_agents(const struct preferences *preferences)
{
    const struct rated_agent *end = preferences->agents + preferences->agent_count;
    struct table *table = table_new((const char *[]){"Rank", "Agent", ">Rating", ">95% interval",
                                                     ">Won", ">Lost", ">Tied", NULL});

    for (const struct rated_agent *agent = preferences->agents; agent < end; agent++)
        add_row(table, agent);
    table_print(table, 2);
    for (const struct rated_agent *agent = preferences->agents; agent < end; agent++) {
        if (agent->rating.unmeasured)
            print_text(STYLE_WARNING, 2, "%s has no rating: %s.", agent->agent,
                       agent->rating.unmeasured);
    }
}

void preferences_print(const char *benchmark, const struct preferences *preferences)
{
    g_autoptr(Arena) arena = arena_new();

    print_text(STYLE_BOLD, 0, "%s: %zu vote%s on %zu task%s", benchmark, preferences->votes,
               text_plural((double)preferences->votes), preferences->tasks,
               text_plural((double)preferences->tasks));
    if (preferences->votes)
        print_agents(preferences);
    for (const char *const *note = ratings_notes(preferences, arena); *note; note++)
        print_bullet(*note);
}
