#include "metrics/measure/grading.h"

#include <string.h>

struct grading_terms grading_terms_of(const struct run_list *runs)
{
    struct grading_terms terms = {.tasks = 1};
    double share = 1 / (double)runs->count;
    for (size_t i = 0; i < runs->count; i++) {
        const struct sample_run *run = runs->at[i];
        bool passes = run->judge == LABEL_PASS;
        if (run->judge == LABEL_NONE) {
            terms.other_successes += run->success * share;
            continue;
        }
        terms.judged += share;
        terms.judge_passes += passes * share;
        if (run->label == LABEL_TIE) {
            terms.shares[passes][0] += share / 2;
            terms.shares[passes][1] += share / 2;
        } else if (run->label != LABEL_NONE) {
            terms.shares[passes][run->label == LABEL_PASS] += share;
            terms.counts[passes][run->label == LABEL_PASS]++;
        }
    }
    return terms;
}

void grading_add_columns(struct weighted_sums *weighted, const struct grading_terms *terms,
                         size_t columns[GRADING_COLUMNS])
{
    for (size_t c = 0; c < GRADING_COLUMNS; c++)
        columns[c] = sums_add_column(weighted, (const double *)terms + c, sizeof *terms);
}

struct grading_terms grading_sums(const struct weighted_sums *weighted,
                                  const size_t columns[GRADING_COLUMNS], size_t replicate)
{
    double numbers[GRADING_COLUMNS];
    struct grading_terms sums;
    for (size_t c = 0; c < GRADING_COLUMNS; c++)
        numbers[c] = sums_series(weighted, columns[c])[replicate];
    memcpy(&sums, numbers, sizeof sums);
    return sums;
}

/* Prediction-powered inference (Angelopoulos et al., arXiv:2311.01453). For grades of 0 and 1,
 * cov(people, judge) / var(judge) is the difference of people's pass rates under the two grades. */
double grading_corrected_accuracy(const struct grading_terms *sums)
{
    const double *failed = sums->shares[0], *passed = sums->shares[1];
    double fails = failed[0] + failed[1], passes = passed[0] + passed[1];
    double slope = fails > 0 && passes > 0 ? passed[1] / passes - failed[1] / fails : 0;
    double people = (failed[1] + passed[1]) / (fails + passes);
    double shift = sums->judge_passes / sums->judged - passes / (fails + passes);
    return (sums->judged * (people + MAX(slope, 0) * shift) + sums->other_successes) / sums->tasks;
}

double grading_kappa(const struct grading_terms *sums)
{
    const double *failed = sums->counts[0], *passed = sums->counts[1];
    double runs = failed[0] + failed[1] + passed[0] + passed[1];
    double judge = (passed[0] + passed[1]) / runs, people = (failed[1] + passed[1]) / runs;
    return cohen_kappa((failed[0] + passed[1]) / runs, judge * people + (1 - judge) * (1 - people));
}
