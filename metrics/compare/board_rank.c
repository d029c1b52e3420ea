/* The profiles of a board's agents, and their ranks. */
#include "metrics/bootstrap/interval.h"
#include "metrics/compare/board_data.h"
#include "metrics/compare/sufficiency.h"
#include "metrics/sample/pair.h"
#include "metrics/seed.h"

static struct view *own_view(struct board *board, size_t agent)
{
    return board_view(board, agent, board->method->resources);
}

static bool are_comparable(struct board *board, size_t a, size_t b)
{
    const struct metric_set *components = &board->agents[a].components;
    if (!metric_set_equal(components, &board->agents[b].components))
        return false;
    for (int c = CONDITION_FAULT; c < CONDITION_COUNT; c++) {
        if (components->has[metric_of_condition(c)] &&
            !selections_share_variants(&own_view(board, a)->selection,
                                       &own_view(board, b)->selection, c))
            return false;
    }
    return true;
}

/* An agent joins the first group whose first member it can be compared with. */
static void form_groups(struct board *board)
{
    g_autofree size_t *firsts = g_new(size_t, board->count);
    size_t groups = 0;
    for (size_t agent = 0; agent < board->count; agent++) {
        struct profile *profile = board->agents[agent].profile;
        size_t group = 0, alike = 0;
        if (board->agents[agent].unranked != NULL)
            continue;
        for (; group < groups && !are_comparable(board, firsts[group], agent); group++)
            alike +=
                metric_set_equal(&board->agents[firsts[group]].components, &profile->components);
        if (group == groups)
            firsts[groups++] = agent;
        if (alike > 0) /* those have the same components, under other variants */
            profile->basis = seed_with_number(profile->basis, alike);
    }
}

/* No rank is sure by under 1.96 standard errors, so closer pairs need no verdict. */
static void find_leads(struct board *board, struct profile *const *profiles, size_t count)
{
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < a; b++) {
            struct profile *x = profiles[a], *y = profiles[b];
            if (!profiles_are_ranked_together(x, y))
                continue;
            x->leads[b] = board_lead(board, a, b, x->ranked_by, Z_95 * profile_difference_se(x, y));
            y->leads[a] = (struct lead){-x->leads[b].size, verdict_reversed(x->leads[b].verdict)};
        }
    }
}

static struct profile *new_profile(struct board *board, size_t agent, const char *unranked)
{
    struct metric_set wanted = profile_metrics();
    const struct evaluation *evaluation = board_evaluate(board, own_view(board, agent), &wanted);
    struct profile *profile = profile_of(evaluation, agent, board->count);
    g_strlcpy(profile->unranked, unranked != NULL ? unranked : "", sizeof profile->unranked);
    return profile;
}

/* They take much memory. */
static void drop_views(struct board *board)
{
    for (size_t agent = 0; agent < board->count; agent++)
        g_ptr_array_set_size(board->agents[agent].views, 0);
}

static void make_profiles(struct board *board)
{
    if (board->count == 0 || board->agents->profile != NULL)
        return;
    size_t count = board->count;
    g_autofree struct profile **profiles = g_new(struct profile *, count);
    for (size_t agent = 0; agent < count; agent++)
        board->agents[agent].profile = profiles[agent] =
            new_profile(board, agent, board_unranked(board, agent));
    form_groups(board);
    find_leads(board, profiles, count);
    drop_views(board);
}

struct profile *board_profile(struct board *board, size_t agent)
{
    make_profiles(board);
    return profile_share(board->agents[agent].profile);
}

struct ranking *board_rank(struct board *board)
{
    g_autofree const struct profile **profiles = g_new(const struct profile *, board->count);
    make_profiles(board);
    for (size_t agent = 0; agent < board->count; agent++)
        profiles[agent] = board->agents[agent].profile;
    return ranking_of_profiles(profiles, board->count);
}

/* Sets why each agent gets no rank by accuracy, and returns how many get one. */
static size_t screen_by_accuracy(struct board *board, const char **reasons)
{
    g_autofree size_t *tasks = g_new0(size_t, board->count);
    size_t most = 0, ranked = 0;
    for (size_t i = 0; i < board->count; i++) {
        const struct selection *whole = &own_view(board, i)->selection;
        tasks[i] = selection_count_tasks(whole, INPUT_OUTCOME);
        reasons[i] = board_keep_reason(board, sufficiency_for_accuracy_rank(whole, tasks[i]));
        most = reasons[i] == NULL ? MAX(most, tasks[i]) : most;
    }
    for (size_t i = 0; i < board->count; i++) {
        if (reasons[i] == NULL)
            reasons[i] =
                board_keep_reason(board, sufficiency_of_share(tasks[i], most, board->method));
        ranked += reasons[i] == NULL;
    }
    return ranked;
}

struct ranking *board_rank_by_accuracy(struct board *board)
{
    g_autofree const char **reasons = g_new0(const char *, board->count);
    if (board->count < 2 || screen_by_accuracy(board, reasons) < 2)
        return NULL;
    size_t count = board->count;
    g_autofree struct profile **profiles = g_new(struct profile *, count);
    for (size_t agent = 0; agent < count; agent++) {
        profiles[agent] = new_profile(board, agent, reasons[agent]);
        profiles[agent]->ranked_by = METRIC_ACCURACY;
        profiles[agent]->basis = 0; /* one group, whatever their components */
    }
    find_leads(board, profiles, count);
    drop_views(board);
    struct ranking *ranking = ranking_of_profiles((const struct profile *const *)profiles, count);
    for (size_t agent = 0; agent < count; agent++)
        profile_free(profiles[agent]);
    return ranking;
}
