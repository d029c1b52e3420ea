#include "metrics/diagnose/strata.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

double stratum_weight(size_t first_runs, size_t second_runs)
{
    double product = (double)first_runs * second_runs;
    return product > 0 ? product / (first_runs + second_runs) : 0;
}

void strata_add(struct strata *sums, struct stratum_group first, struct stratum_group second)
{
    double weight = stratum_weight(first.runs, second.runs);
    double runs = first.runs + second.runs, showing = first.showing + second.showing;

    if (weight == 0)
        return;
    sums->first += weight * first.showing / first.runs;
    sums->second += weight * second.showing / second.runs;
    sums->excess += first.showing - showing * first.runs / runs;
    sums->variance += weight * showing * (runs - showing) / (runs * (runs - 1));
}

double strata_strength(const struct strata *sums)
{
    return sums->variance > 0 ? (fabs(sums->excess) - 0.5) / sqrt(sums->variance) : 0;
}

bool strata_beyond_chance(const struct strata *sums, size_t tests)
{
    return 2 * gsl_cdf_ugaussian_Q(strata_strength(sums)) * tests < 0.05;
}
