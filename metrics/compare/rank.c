#include <math.h>
#include <string.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/compare/profile_data.h"
#include "metrics/order.h"

/* Profiles hold floats, whose rounding can pass for this much spread. */
#define NO_SPREAD 1e-7

/* Agents whose indexes can be compared. Members are numbered from 0 within it. */
struct group {
    const struct profile *const *profiles;
    GArray *agents;
    size_t size, replicates;
    double *se; /* [a * size + b]; 0 for a pair that cannot be told apart */
};

static size_t agent_at(const struct group *group, size_t member)
{
    return g_array_index(group->agents, size_t, member);
}

static const struct profile *profile_at(const struct group *group, size_t member)
{
    return group->profiles[agent_at(group, member)];
}

static const struct replicated *figure_of(const struct group *group, size_t member)
{
    const struct profile *profile = profile_at(group, member);
    return &profile->metrics[profile->ranked_by];
}

WIDE double profile_difference_se(const struct profile *a, const struct profile *b)
{
    const struct replicated *of_a = &a->metrics[a->ranked_by];
    const struct replicated *of_b = &b->metrics[b->ranked_by];
    if (MIN(of_a->units, of_b->units) < 2)
        return 0;
    const float *x = of_a->series[SERIES_PLAIN], *y = of_b->series[SERIES_PLAIN];
    size_t replicates = MIN(a->replicates, b->replicates);
    double sum = 0, squares = 0, n = (double)replicates;
#pragma omp simd reduction(+ : sum, squares)
    for (size_t i = 0; i < replicates; i++) {
        double difference = x[i] - y[i];
        sum += difference;
        squares += difference * difference;
    }
    double variance = (squares - sum * sum / n) / (n - 1);
    return variance > NO_SPREAD * NO_SPREAD ? sqrt(variance) : 0;
}

/* The 95% quantile of the largest standardised deviation among one member's differences. */
WIDE static double critical_value(const struct group *group, size_t a)
{
    g_autofree double *largest = g_new0(double, group->replicates);
    const float *x = figure_of(group, a)->series[SERIES_PLAIN];
    for (size_t b = 0; b < group->size; b++) {
        if (group->se[a * group->size + b] == 0)
            continue;
        const float *y = figure_of(group, b)->series[SERIES_PLAIN];
        double scale = 1 / group->se[a * group->size + b];
#pragma omp simd
        for (size_t i = 0; i < group->replicates; i++) {
            double deviation = fabsf(x[i] - y[i]) * scale;
            largest[i] = deviation > largest[i] ? deviation : largest[i];
        }
    }
    return replicates_quantile_95(largest, group->replicates);
}

/* A lead may come from having run other tasks, or from running them more or less often. So it must
 * also hold on equal terms, and be one that a comparison of the two gives. */
static bool leads_by(const struct group *group, size_t a, size_t b, double margin)
{
    struct lead lead = profile_at(group, a)->leads[agent_at(group, b)];
    return lead.verdict == VERDICT_BETTER && lead.size > margin &&
           figure_of(group, a)->value - figure_of(group, b)->value > margin;
}

static void rank_member(const struct group *group, size_t a, struct ranking *ranking)
{
    struct rank *rank = &ranking->ranks[agent_at(group, a)];
    *rank = (struct rank){1, 1, group->size, ranking->group_count, group->size};
    double critical = critical_value(group, a), units = 0, bar = 0;
    for (size_t b = 0; b < group->size; b++) {
        rank->value += figure_of(group, b)->value > figure_of(group, a)->value + ROUNDING;
        double se = group->se[a * group->size + b];
        if (se == 0)
            continue;
        if (units != MIN(figure_of(group, a)->units, figure_of(group, b)->units)) {
            units = MIN(figure_of(group, a)->units, figure_of(group, b)->units);
            bar = interval_widened(critical, units);
        }
        bool better = leads_by(group, a, b, bar * se);
        ranking->surely_better[agent_at(group, a) * ranking->count + agent_at(group, b)] = better;
        rank->high -= better;
        rank->low += leads_by(group, b, a, bar * se);
    }
}

static void rank_group(struct group *group, struct ranking *ranking)
{
    size_t size = group->size = group->agents->len;
    group->replicates = SIZE_MAX;
    for (size_t a = 0; a < size; a++)
        group->replicates = MIN(group->replicates, profile_at(group, a)->replicates);
    group->se = g_new0(double, size *size);
    for (size_t a = 0; a < size; a++) {
        for (size_t b = 0; b < a; b++)
            group->se[a * size + b] = group->se[b * size + a] =
                profile_difference_se(profile_at(group, a), profile_at(group, b));
    }
    for (size_t a = 0; a < size; a++)
        rank_member(group, a, ranking);
    ranking->group_count++;
    g_free(group->se);
}

/* Of groups with equal precedence, the largest comes first. */
static int by_precedence(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    const struct profile *x = profile_at(a, 0), *y = profile_at(b, 0);
    if (x->precedence != y->precedence)
        return x->precedence < y->precedence ? 1 : -1;
    if (a->agents->len != b->agents->len)
        return a->agents->len < b->agents->len ? 1 : -1;
    return COMPARE(x->basis, y->basis);
}

static void join_group(GArray *groups, struct group empty, size_t agent)
{
    for (size_t i = 0; i < groups->len; i++) {
        struct group *group = &g_array_index(groups, struct group, i);
        if (profile_at(group, 0)->basis == empty.profiles[agent]->basis) {
            g_array_append_val(group->agents, agent);
            return;
        }
    }
    empty.agents = g_array_new(false, false, sizeof(size_t));
    g_array_append_val(empty.agents, agent);
    g_array_append_val(groups, empty);
}

static int by_place(const void *left, const void *right, void *ranks)
{
    const struct rank *a = (struct rank *)ranks + *(const size_t *)left;
    const struct rank *b = (struct rank *)ranks + *(const size_t *)right;
    if (a->value == 0 || b->value == 0)
        return (a->value == 0) - (b->value == 0);
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return COMPARE(a->value, b->value);
}

struct ranking *ranking_of_profiles(const struct profile *const *profiles, size_t count)
{
    struct ranking *ranking = g_new(struct ranking, 1);
    *ranking = (struct ranking){count, 0, g_new0(struct rank, count), g_new(size_t, count),
                                g_new0(bool, count *count)};
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(struct group));
    for (size_t agent = 0; agent < count; agent++) {
        ranking->order[agent] = agent;
        g_strlcpy(ranking->ranks[agent].unranked, profiles[agent]->unranked, RANK_REASON_SIZE);
        if (profile_is_ranked(profiles[agent]))
            join_group(groups, (struct group){profiles}, agent);
    }
    g_array_sort(groups, by_precedence);
    for (size_t i = 0; i < groups->len; i++) {
        rank_group(&g_array_index(groups, struct group, i), ranking);
        g_array_unref(g_array_index(groups, struct group, i).agents);
    }
    g_qsort_with_data(ranking->order, (int)count, sizeof(size_t), by_place, ranking->ranks);
    return ranking;
}

void ranking_free(struct ranking *ranking)
{
    if (ranking == NULL)
        return;
    g_free(ranking->ranks);
    g_free(ranking->order);
    g_free(ranking->surely_better);
    g_free(ranking);
}
