#include "tests/coverage/judged.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "metrics/agreement/agreement.h"
#include "metrics/compare/board.h"
#include "metrics/sample/random_labels.h"
#include "metrics/seed.h"

struct judged_run {
    const char *task;
    bool truth;
    struct labelling labelling;
};

/* A task's own chance, around a mean. */
static double chance_of_task(gsl_rng *rng, double mean)
{
    return mean > 0 && mean < 1 ? gsl_ran_beta(rng, 2 * mean, 2 * (1 - mean)) : mean;
}

static int by_place(const void *left, const void *right)
{
    uint64_t a = sheet_place(1, ((const struct judged_run *)left)->labelling.key);
    uint64_t b = sheet_place(1, ((const struct judged_run *)right)->labelling.key);
    return (a > b) - (a < b);
}

/* The runs in the order of the sheet. The agents of one data set meet equally hard tasks. */
static GArray *draw_runs(const struct judged_study *study, size_t data_set, size_t agent)
{
    g_autoptr(gsl_rng) of_tasks = seed_new_rng();
    g_autoptr(gsl_rng) rng = seed_new_rng();
    GArray *runs = g_array_new(false, false, sizeof(struct judged_run));

    seed_rng(of_tasks, seed_with_number(data_set, 0));
    seed_rng(rng, seed_with_number(data_set, agent + 1));
    for (size_t t = 0; t < study->tasks; t++) {
        g_autofree char *task = g_strdup_printf("t%zu", t);
        double success = chance_of_task(of_tasks, study->accuracy);
        double passes[] = {chance_of_task(rng, study->false_passes),
                           1 - chance_of_task(rng, study->false_fails)};
        size_t count =
            study->uneven ? 1 + gsl_rng_uniform_int(rng, 2 * study->runs - 1) : study->runs;
        for (size_t r = 0; r < count; r++) {
            struct judged_run run = {g_intern_string(task), gsl_ran_bernoulli(rng, success)};
            run.labelling =
                (struct labelling){seed_with_number(seed_with_text(data_set, task), r),
                                   gsl_ran_bernoulli(rng, passes[run.truth]), .seed = 1};
            g_array_append_val(runs, run);
        }
    }
    g_array_sort(runs, by_place);
    for (size_t i = 0; i < study->labels; i++) {
        struct judged_run *run = &g_array_index(runs, struct judged_run, i);
        run->labelling.label = run->truth ? LABEL_PASS : LABEL_FAIL;
    }
    return runs;
}

/* All runs as the judge grades them, or the labelled ones as people do. */
static struct sample *sample_of(const GArray *runs, bool by_people)
{
    struct sample_builder *builder = sample_builder_new();
    for (size_t i = 0; i < runs->len; i++) {
        const struct judged_run *drawn = &g_array_index(runs, struct judged_run, i);
        struct run run = {.task = drawn->task,
                          .success = by_people ? drawn->truth : drawn->labelling.judge_passes,
                          .score = NAN,
                          .confidence = NAN,
                          .labelling = by_people ? NULL : &drawn->labelling};
        if (!by_people || drawn->labelling.label != LABEL_NONE)
            sample_builder_add(builder, &run);
    }
    return sample_builder_finish(builder);
}

static void find_truth(const struct judged_study *study, double truth[METRIC_COUNT])
{
    double right = study->accuracy, wrong = 1 - right;
    double passed = right * (1 - study->false_fails) + wrong * study->false_passes;
    double agreement = 1 - right * study->false_fails - wrong * study->false_passes;
    double by_chance = right * passed + wrong * (1 - passed);

    truth[METRIC_ACCURACY] = truth[METRIC_ACCURACY_CORRECTED] = right;
    truth[METRIC_JUDGE_BIAS] = passed - right;
    truth[METRIC_JUDGE_AGREEMENT] = agreement;
    truth[METRIC_JUDGE_KAPPA] = (agreement - by_chance) / (1 - by_chance);
    truth[METRIC_JUDGE_TRUE_POSITIVE_RATE] = 1 - study->false_fails;
    truth[METRIC_JUDGE_FALSE_POSITIVE_RATE] = study->false_passes;
}

static bool holds(struct estimate estimate, double truth)
{
    return estimate.low <= truth + 1e-12 && truth <= estimate.high + 1e-12;
}

/* Sums over the data sets. */
struct totals {
    const struct judged_study *study;
    double truth[METRIC_COUNT], measured[METRIC_COUNT];
    double width, width_alone;
    struct judged_findings found;
};

/* One data set. */
struct trial {
    struct method method;
    struct bootstrap *bootstrap;
    GArray *runs;
    struct sample *sample;
};

static struct estimate table_kappa(const struct trial *trial, size_t labels)
{
    g_autofree struct label_pair *pairs = g_new(struct label_pair, labels);
    for (size_t i = 0; i < labels; i++) {
        const struct judged_run *run = &g_array_index(trial->runs, struct judged_run, i);
        pairs[i] = (struct label_pair){run->task, run->truth, run->labelling.judge_passes};
    }
    return agreement_measure((struct label_pairs){pairs, labels, 1}, trial->bootstrap).kappa;
}

static void add_intervals(struct totals *totals, const struct trial *trial)
{
    struct metric_set wanted = {0}, plain = {.has[METRIC_ACCURACY] = true};
    struct estimate found[METRIC_COUNT], alone[METRIC_COUNT];
    struct sample *labelled = sample_of(trial->runs, true);

    for (int m = 0; m < METRIC_COUNT; m++)
        wanted.has[m] = m == METRIC_ACCURACY || (metric_catalog[m].inputs & INPUT_LABELS);
    assess_metrics(trial->sample, &trial->method, trial->bootstrap, &wanted, found);
    assess_metrics(labelled, &trial->method, trial->bootstrap, &plain, alone);
    sample_free(labelled);
    if (found[METRIC_ACCURACY_CORRECTED].unmeasured != NULL)
        return;
    for (int m = 0; m < METRIC_COUNT; m++) {
        totals->measured[m] += found[m].unmeasured == NULL;
        totals->found.coverage[m] += holds(found[m], totals->truth[m]);
    }
    totals->found.table_kappa_coverage +=
        holds(table_kappa(trial, totals->study->labels), totals->truth[METRIC_JUDGE_KAPPA]);
    totals->found.surely_biased += !holds(found[METRIC_JUDGE_BIAS], 0);
    totals->width += found[METRIC_ACCURACY_CORRECTED].high - found[METRIC_ACCURACY_CORRECTED].low;
    totals->width_alone += alone[METRIC_ACCURACY].high - alone[METRIC_ACCURACY].low;
}

static void add_verdicts(struct totals *totals, const struct trial *trial, size_t data_set)
{
    struct metric_set wanted = {
        .has = {[METRIC_ACCURACY] = true, [METRIC_ACCURACY_CORRECTED] = true}};
    struct judged_study fair = *totals->study;
    struct comparison comparison;

    fair.false_passes = fair.false_fails = 0;
    g_autoptr(GArray) runs = draw_runs(&fair, data_set, 1);
    struct sample *samples[] = {trial->sample, sample_of(runs, false)};
    struct board *board =
        board_new((const struct sample **)samples, 2, &trial->method, trial->bootstrap);
    board_compare(board, 0, 1, &wanted, &comparison);
    totals->found.plain_verdicts +=
        comparison.metrics[METRIC_ACCURACY].verdict != VERDICT_INCONCLUSIVE;
    totals->found.corrected_verdicts +=
        comparison.metrics[METRIC_ACCURACY_CORRECTED].verdict != VERDICT_INCONCLUSIVE;
    board_free(board);
    sample_free(samples[1]);
}

struct judged_findings study_judge(const struct judged_study *study)
{
    struct totals totals = {study};
    find_truth(study, totals.truth);
    for (size_t d = 0; d < study->data_sets; d++) {
        struct trial trial = {method_default(), .runs = draw_runs(study, d, 0)};
        trial.method.replicates = study->replicates;
        trial.method.seed = d;
        trial.bootstrap = bootstrap_new("sim-study", &trial.method);
        trial.sample = sample_of(trial.runs, false);
        add_intervals(&totals, &trial);
        add_verdicts(&totals, &trial, d);
        sample_free(trial.sample);
        bootstrap_free(trial.bootstrap);
        g_array_unref(trial.runs);
    }
    struct judged_findings found = totals.found;
    double all = (double)study->data_sets, measured = totals.measured[METRIC_ACCURACY_CORRECTED];
    for (int m = 0; m < METRIC_COUNT; m++)
        found.coverage[m] /= totals.measured[m];
    found.measured = measured / all;
    found.table_kappa_coverage /= totals.measured[METRIC_JUDGE_KAPPA];
    found.width_ratio = totals.width / totals.width_alone;
    found.surely_biased /= measured;
    found.plain_verdicts /= all;
    found.corrected_verdicts /= all;
    return found;
}
