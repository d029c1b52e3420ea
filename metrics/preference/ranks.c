#include "metrics/preference/ranks.h"

#include <glib.h>
#include <math.h>

#include "metrics/bootstrap/interval.h"

/* Log strengths that differ by less are equal, as far as the fit can tell. */
#define EQUAL_STRENGTH 1e-8

/* Warshall's algorithm. */
static void follow_chains(bool *leads, size_t count)
{
    for (size_t via = 0; via < count; via++) {
        for (size_t a = 0; a < count; a++) {
            if (!leads[a * count + via])
                continue;
#pragma omp simd
            for (size_t b = 0; b < count; b++)
                leads[a * count + b] |= leads[via * count + b];
        }
    }
}

static const char *why_unrated(const struct rated_agent *agent, bool is_above, bool is_below)
{
    if (agent->losses + agent->ties == 0)
        return "it never lost, so no rating is high enough";
    if (agent->wins + agent->ties == 0)
        return "it never won, so no rating is low enough";
    if (is_above)
        return "it is above the rated agents by an unknown margin, as none of them beat or tied it";
    if (is_below)
        return "it is below the rated agents by an unknown margin, as it beat or tied none of them";
    return "the votes do not connect it with rated agents";
}

void ranks_choose_rated(struct rated_agent *agents, size_t count, bool *holds)
{
    size_t member = 0, most = 0;

    follow_chains(holds, count);
    for (size_t a = 0; a < count; a++) {
        size_t size = 0;
        for (size_t b = 0; b < count; b++)
            size += holds[a * count + b] && holds[b * count + a];
        member = size > most ? a : member;
        most = MAX(size, most);
    }
    for (size_t a = 0; a < count; a++) {
        bool is_above = most && holds[a * count + member];
        bool is_below = most && holds[member * count + a];
        if (!is_above || !is_below)
            agents[a].rating = estimate_unmeasured(why_unrated(&agents[a], is_above, is_below));
    }
}

/* The number of standard errors that all of an agent's differences from the others stay within, in
 * 95% of the replicates. `errors` becomes the standard error of each. */
WIDE static double joint_bound(const struct fit *fit, size_t count, size_t a, double *errors)
{
    size_t length = fit->length;
    g_autofree double *largest = g_new0(double, length), *difference = g_new(double, length);

    for (size_t b = 0; b < count; b++) {
        const double *own = fit->series + a * length, *other = fit->series + b * length;
#pragma omp simd
        for (size_t r = 0; r < length; r++)
            difference[r] = own[r] - other[r];
        errors[b] = replicates_sd(difference + 1, length - 1);
        double scale = errors[b] > ROUNDING ? 1 / errors[b] : 0;
#pragma omp simd
        for (size_t r = 1; r < length; r++) {
            double deviation = fabs(difference[r] - difference[0]) * scale;
            largest[r] = deviation > largest[r] ? deviation : largest[r];
        }
    }
    return replicates_quantile_95(largest + 1, length - 1);
}

void ranks_assign(struct rated_agent *const *agents, const double *units, size_t count,
                  const struct fit *fit)
{
    g_autofree double *errors = g_new(double, count);

    for (size_t a = 0; a < count; a++) {
        struct rated_agent *agent = agents[a];
        double bound = MAX(joint_bound(fit, count, a, errors), Z_95);

        agent->rank = agent->rank_low = 1;
        agent->rank_high = count;
        for (size_t b = 0; b < count; b++) {
            double lead = fit->series[a * fit->length] - fit->series[b * fit->length];
            double fewer = MIN(units[a], units[b]);
            bool is_sure = MIN(agent->rating.tasks, agents[b]->rating.tasks) >= METHOD_MIN_TASKS &&
                           fewer >= 2 && fabs(lead) > errors[b] * interval_widened(bound, fewer);
            agent->rank += lead < -EQUAL_STRENGTH;
            agent->rank_low += is_sure && lead < 0;
            agent->rank_high -= is_sure && lead > 0;
        }
    }
}
