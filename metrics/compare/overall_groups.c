/* Every benchmark that is added to an overall group can cost it agents. The search starts from the
 * largest group of any board, adds the board group that keeps the most agents, and so on. Of these
 * steps it takes the one that allows the most comparisons: pairs of agents times benchmarks. */
#include "metrics/compare/overall_groups.h"

#include <stdlib.h>
#include <string.h>

#include "metrics/compare/profile_data.h"

/* The agents that are ranked together on one benchmark. */
struct board_group {
    const struct overall_entry *model; /* any one of their results */
    GArray *agents;                    /* of size_t */
    size_t step;                       /* at which the search added it, from 1; else 0 */
};

struct search {
    struct grouped_agent *agents;
    size_t count;
    GArray *board_groups;
    size_t *steps; /* by agent: how many of the added board groups it is in, from the first */
};

static struct board_group *board_group_of(GArray *board_groups, const struct overall_entry *entry)
{
    for (size_t i = 0; i < board_groups->len; i++) {
        struct board_group *group = &g_array_index(board_groups, struct board_group, i);
        if (group->model->profile->basis == entry->profile->basis &&
            strcmp(group->model->benchmark, entry->benchmark) == 0)
            return group;
    }
    struct board_group added = {entry, g_array_new(false, false, sizeof(size_t))};
    g_array_append_val(board_groups, added);
    return &g_array_index(board_groups, struct board_group, board_groups->len - 1);
}

static void clear_board_group(void *group)
{
    g_array_unref(((struct board_group *)group)->agents);
}

/* Of equally large ones, the search takes the first. */
static int by_preference(const void *left, const void *right)
{
    const struct overall_entry *a = ((const struct board_group *)left)->model;
    const struct overall_entry *b = ((const struct board_group *)right)->model;
    if (a->profile->precedence != b->profile->precedence)
        return a->profile->precedence < b->profile->precedence ? 1 : -1;
    int order = strcmp(a->benchmark, b->benchmark);
    return order != 0 ? order : strcmp(a->agent, b->agent);
}

static GArray *find_board_groups(const struct grouped_agent *agents, size_t count)
{
    GArray *groups = g_array_new(false, false, sizeof(struct board_group));
    g_array_set_clear_func(groups, clear_board_group);
    for (size_t a = 0; a < count; a++) {
        for (size_t e = 0; e < agents[a].count; e++) {
            if (profile_is_ranked(agents[a].entries[e].profile))
                g_array_append_val(board_group_of(groups, &agents[a].entries[e])->agents, a);
        }
    }
    g_array_sort(groups, by_preference);
    return groups;
}

static bool is_left(const struct search *search, size_t agent, size_t steps)
{
    return search->agents[agent].group == 0 && search->steps[agent] == steps;
}

/* Adds a board group to the `steps` so far, and returns how many agents are in all of them. */
static size_t take_step(struct search *search, size_t steps)
{
    struct board_group *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < search->board_groups->len; i++) {
        struct board_group *group = &g_array_index(search->board_groups, struct board_group, i);
        size_t kept = 0;
        for (size_t m = 0; m < group->agents->len && group->step == 0; m++)
            kept += is_left(search, g_array_index(group->agents, size_t, m), steps);
        if (kept > most) {
            best = group;
            most = kept;
        }
    }
    if (best == NULL)
        return 0;
    best->step = steps + 1;
    for (size_t m = 0; m < best->agents->len; m++) {
        size_t agent = g_array_index(best->agents, size_t, m);
        search->steps[agent] += is_left(search, agent, steps);
    }
    return most;
}

/* Returns the number of steps to keep, or 0 when every ranked agent has its group. A step that
 * loses no agent is always kept. */
static size_t search_group(struct search *search)
{
    size_t best_steps = 0, best_size = 0, size;
    memset(search->steps, 0, search->count * sizeof *search->steps);
    for (size_t i = 0; i < search->board_groups->len; i++)
        g_array_index(search->board_groups, struct board_group, i).step = 0;
    for (size_t steps = 1; (size = take_step(search, steps - 1)) > 0; steps++) {
        if (steps == 1 || size == best_size ||
            size * (size - 1) * steps > best_size * (best_size - 1) * best_steps) {
            best_steps = steps;
            best_size = size;
        }
    }
    return best_steps;
}

static void join_group(const struct search *search, struct grouped_agent *agent, size_t steps,
                       size_t group)
{
    agent->group = group;
    for (size_t e = 0; e < agent->count; e++) {
        if (!profile_is_ranked(agent->entries[e].profile))
            continue;
        size_t step = board_group_of(search->board_groups, &agent->entries[e])->step;
        agent->used[e] = step > 0 && step <= steps;
    }
}

void overall_form_groups(struct grouped_agent *agents, size_t count)
{
    struct search search = {agents, count, find_board_groups(agents, count),
                            g_new(size_t, count + 1)};
    for (size_t group = 1, steps; (steps = search_group(&search)) > 0; group++) {
        for (size_t a = 0; a < count; a++) {
            if (search.steps[a] >= steps)
                join_group(&search, &agents[a], steps, group);
        }
    }
    g_array_unref(search.board_groups);
    g_free(search.steps);
}
