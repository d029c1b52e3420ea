#include <math.h>
#include <string.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/compare/profile_data.h"

/* Profiles hold floats, whose rounding can pass for this much spread. */
#define NO_SPREAD 1e-7

/* Agents whose indexes can be compared. Members are numbered from 0 within it. */
struct league {
    const struct profile *const *profiles;
    fair_difference *fair;
    void *context;
    GArray *agents;
    size_t size, replicates;
    double *se;        /* [a * size + b]; 0 for a pair that cannot be told apart */
    double *fair_lead; /* of a over b; infinite until it is asked for */
};

static size_t agent_at(const struct league *league, size_t member)
{
    return g_array_index(league->agents, size_t, member);
}

static const struct replicated *index_of(const struct league *league, size_t member)
{
    return &league->profiles[agent_at(league, member)]->metrics[METRIC_RELIABILITY];
}

WIDE static double pair_se(const struct league *league, size_t a, size_t b)
{
    if (MIN(index_of(league, a)->units, index_of(league, b)->units) < 2)
        return 0;
    const float *x = index_of(league, a)->series[SERIES_PLAIN];
    const float *y = index_of(league, b)->series[SERIES_PLAIN];
    double sum = 0, squares = 0, n = (double)league->replicates;
#pragma omp simd reduction(+ : sum, squares)
    for (size_t i = 0; i < league->replicates; i++) {
        double difference = x[i] - y[i];
        sum += difference;
        squares += difference * difference;
    }
    double variance = (squares - sum * sum / n) / (n - 1);
    return variance > NO_SPREAD * NO_SPREAD ? sqrt(variance) : 0;
}

/* The 95% quantile of the largest standardised deviation among one member's differences. */
WIDE static double critical_value(const struct league *league, size_t a)
{
    g_autofree double *largest = g_new0(double, league->replicates);
    const float *x = index_of(league, a)->series[SERIES_PLAIN];
    for (size_t b = 0; b < league->size; b++) {
        if (league->se[a * league->size + b] == 0)
            continue;
        const float *y = index_of(league, b)->series[SERIES_PLAIN];
        double scale = 1 / league->se[a * league->size + b];
#pragma omp simd
        for (size_t i = 0; i < league->replicates; i++) {
            double deviation = fabsf(x[i] - y[i]) * scale;
            largest[i] = deviation > largest[i] ? deviation : largest[i];
        }
    }
    return replicates_quantile_95(largest, league->replicates);
}

/* A lead may come from having run other tasks, or from running them more or less often, so it
 * must also hold on equal terms. */
static bool leads_by(const struct league *league, size_t a, size_t b, double margin)
{
    if (index_of(league, a)->value - index_of(league, b)->value <= margin)
        return false;
    if (league->fair == NULL)
        return true;
    double *lead = &league->fair_lead[a * league->size + b];
    if (isinf(*lead))
        *lead = league->fair(agent_at(league, b), agent_at(league, a), league->context);
    return isnan(*lead) || *lead > margin;
}

static void rank_member(const struct league *league, size_t a, struct ranking *ranking)
{
    struct rank *rank = &ranking->ranks[agent_at(league, a)];
    *rank = (struct rank){1, 1, league->size, ranking->group_count, league->size};
    double critical = critical_value(league, a), units = 0, bar = 0;
    for (size_t b = 0; b < league->size; b++) {
        rank->value += index_of(league, b)->value > index_of(league, a)->value + ROUNDING;
        double se = league->se[a * league->size + b];
        if (se == 0)
            continue;
        if (units != MIN(index_of(league, a)->units, index_of(league, b)->units)) {
            units = MIN(index_of(league, a)->units, index_of(league, b)->units);
            bar = interval_widened(critical, units);
        }
        bool better = leads_by(league, a, b, bar * se);
        ranking->surely_better[agent_at(league, a) * ranking->count + agent_at(league, b)] = better;
        rank->high -= better;
        rank->low += leads_by(league, b, a, bar * se);
    }
}

static void rank_league(struct league *league, struct ranking *ranking)
{
    size_t size = league->size = league->agents->len;
    league->replicates = SIZE_MAX;
    for (size_t a = 0; a < size; a++)
        league->replicates =
            MIN(league->replicates, league->profiles[agent_at(league, a)]->replicates);
    league->se = g_new0(double, size *size);
    league->fair_lead = g_new(double, size *size);
    for (size_t a = 0; a < size; a++) {
        for (size_t b = 0; b < size; b++)
            league->fair_lead[a * size + b] = INFINITY;
        for (size_t b = 0; b < a; b++)
            league->se[a * size + b] = league->se[b * size + a] = pair_se(league, a, b);
    }
    for (size_t a = 0; a < size; a++)
        rank_member(league, a, ranking);
    ranking->group_count++;
    g_free(league->se);
    g_free(league->fair_lead);
}

static const struct profile *first_profile(const struct league *league)
{
    return league->profiles[agent_at(league, 0)];
}

/* The fullest first, then the largest. */
static int by_standing(const void *left, const void *right)
{
    const struct league *a = left, *b = right;
    const struct profile *x = first_profile(a), *y = first_profile(b);
    if (x->fullness != y->fullness)
        return x->fullness < y->fullness ? 1 : -1;
    if (a->agents->len != b->agents->len)
        return a->agents->len < b->agents->len ? 1 : -1;
    return (x->basis > y->basis) - (x->basis < y->basis);
}

static void join_league(GArray *leagues, struct league empty, size_t agent)
{
    for (size_t i = 0; i < leagues->len; i++) {
        struct league *league = &g_array_index(leagues, struct league, i);
        if (first_profile(league)->basis == empty.profiles[agent]->basis) {
            g_array_append_val(league->agents, agent);
            return;
        }
    }
    empty.agents = g_array_new(false, false, sizeof(size_t));
    g_array_append_val(empty.agents, agent);
    g_array_append_val(leagues, empty);
}

static int by_place(const void *left, const void *right, void *ranks)
{
    const struct rank *a = (struct rank *)ranks + *(const size_t *)left;
    const struct rank *b = (struct rank *)ranks + *(const size_t *)right;
    if (a->value == 0 || b->value == 0)
        return (a->value == 0) - (b->value == 0);
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

struct ranking *ranking_of_profiles(const struct profile *const *profiles, size_t count,
                                    fair_difference *fair, void *context)
{
    struct ranking *ranking = g_new(struct ranking, 1);
    *ranking = (struct ranking){count, 0, g_new0(struct rank, count), g_new(size_t, count),
                                g_new0(bool, count *count)};
    g_autoptr(GArray) leagues = g_array_new(false, false, sizeof(struct league));
    for (size_t agent = 0; agent < count; agent++) {
        ranking->order[agent] = agent;
        g_strlcpy(ranking->ranks[agent].unranked, profiles[agent]->unranked, RANK_REASON_SIZE);
        if (profiles[agent]->unranked[0] == '\0')
            join_league(leagues, (struct league){profiles, fair, context}, agent);
    }
    g_array_sort(leagues, by_standing);
    for (size_t i = 0; i < leagues->len; i++) {
        rank_league(&g_array_index(leagues, struct league, i), ranking);
        g_array_unref(g_array_index(leagues, struct league, i).agents);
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
