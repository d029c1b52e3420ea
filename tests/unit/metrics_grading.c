/* A judge against people: which labels count as a random sample, and what follows from them. */
#include <stdlib.h>

#include "metrics/agreement/agreement.h"
#include "metrics/sample/random_labels.h"
#include "tests/coverage/judged.h"
#include "tests/unit/metrics_kit.h"

enum { RUNS = 600, TASKS = 200, SEED = 7 };

struct case_run {
    size_t number;
    bool truth;
    const char *batch;
    struct labelling labelling;
};

static int by_place(const void *left, const void *right)
{
    uint64_t a = sheet_place(SEED, ((const struct case_run *)left)->labelling.key);
    uint64_t b = sheet_place(SEED, ((const struct case_run *)right)->labelling.key);
    return (a > b) - (a < b);
}

/* In the order of the sheet. Half succeed; the judge passes 40% of failures and 90% of the rest. */
static void make_runs(struct case_run *runs)
{
    for (size_t i = 0; i < RUNS; i++) {
        bool truth = i % 2;
        runs[i] = (struct case_run){i,
                                    truth,
                                    i < RUNS / 2 ? "old" : "new",
                                    {i, i / 2 % 10 < (truth ? 9 : 4), LABEL_NONE, SEED}};
    }
    qsort(runs, RUNS, sizeof *runs, by_place);
}

static void label(struct case_run *run, int64_t seed)
{
    run->labelling.label = run->truth ? LABEL_PASS : LABEL_FAIL;
    run->labelling.seed = seed;
}

static struct sample *sample_of(const struct case_run *runs, bool backwards)
{
    struct sample_builder *builder = sample_builder_new();
    for (size_t i = 0; i < RUNS; i++) {
        const struct case_run *from = &runs[backwards ? RUNS - 1 - i : i];
        struct run run = plain_run(task_name(from->number % TASKS), from->labelling.judge_passes);
        run.labelling = &from->labelling;
        run.batch = from->batch;
        add(builder, run);
    }
    return sample_builder_finish(builder);
}

static struct estimate corrected(const struct case_run *runs)
{
    struct result r = result_with(sample_of(runs, false), quick_method());
    struct estimate found = r.metrics[METRIC_ACCURACY_CORRECTED];
    result_free(r);
    return found;
}

typedef bool picker(const struct case_run *run, size_t place);

static struct estimate corrected_by(picker *picks, size_t places, int64_t seed)
{
    struct case_run runs[RUNS];
    make_runs(runs);
    for (size_t i = 0; i < places; i++) {
        if (picks(&runs[i], i))
            label(&runs[i], seed);
    }
    return corrected(runs);
}

#define PICKER(name, condition)                                \
    static bool name(const struct case_run *run, size_t place) \
    {                                                          \
        (void)run, (void)place;                                \
        return condition;                                      \
    }
PICKER(every, true)
PICKER(nearly_every, place % 25 != 24)
PICKER(disputed, run->truth != run->labelling.judge_passes)
PICKER(passed, run->labelling.judge_passes)
PICKER(old, run->number < RUNS / 2)
PICKER(first_and_disputed, place < 100 || disputed(run, place))

TEST(a_random_sample_corrects_the_judge_and_all_labels_give_their_own_mean)
{
    static const int64_t seeds[] = {SEED, SEED_DECLARED};
    for (size_t s = 0; s < G_N_ELEMENTS(seeds); s++) {
        struct estimate found = corrected_by(nearly_every, 200, seeds[s]);
        assert_true(found.low < 0.5 && 0.5 < found.high && found.high < 0.65);
        assert_near(corrected_by(every, RUNS, seeds[s]).value, 0.5);
    }
}

TEST(hand_picked_labels_give_no_figure_even_if_they_are_called_random)
{
    picker *const pickers[] = {disputed, passed, old};
    for (size_t p = 0; p < G_N_ELEMENTS(pickers); p++) {
        assert_non_null(strstr(corrected_by(pickers[p], 300, SEED).unmeasured, "no random sample"));
        assert_non_null(
            strstr(corrected_by(pickers[p], 300, SEED_DECLARED).unmeasured, "no random sample"));
    }
    assert_non_null(strstr(corrected_by(every, 100, SEED + 1).unmeasured, "no random sample"));
    assert_non_null(strstr(corrected_by(every, 9, SEED_DECLARED).unmeasured, "under 10 tasks"));
}

TEST(labels_past_the_filled_start_of_a_sheet_are_left_out)
{
    struct estimate start = corrected_by(every, 100, SEED);
    struct estimate more = corrected_by(first_and_disputed, RUNS, SEED);
    assert_within(more.value, start.value, 0.02);
    assert_in_range(more.tasks, start.tasks, start.tasks + 5);
}

TEST(labels_survive_storage_in_any_order)
{
    struct case_run runs[RUNS];
    make_runs(runs);
    for (size_t i = 0; i < 150; i++)
        label(&runs[i < 140 ? i : 2 * i], SEED);
    runs[3].labelling.label = LABEL_TIE;
    struct sample *forwards = sample_of(runs, false), *backwards = sample_of(runs, true);
    g_autoptr(GBytes) one = sample_encode(forwards);
    g_autoptr(GBytes) other = sample_encode(backwards);
    assert_true(g_bytes_equal(one, other));
    sample_free(backwards);

    struct result made = result_with(forwards, quick_method());
    struct result read = result_with(
        sample_decode(g_bytes_get_data(one, NULL), g_bytes_get_size(one)), quick_method());
    assert_null(made.metrics[METRIC_JUDGE_KAPPA].unmeasured);
    assert_same_estimates(made.metrics, read.metrics, METRIC_COUNT);
    result_free(made);
    result_free(read);
}

TEST(the_corrected_interval_holds_the_truth_where_the_judges_own_does_not)
{
    struct judged_findings found =
        study_judge(&(struct judged_study){"", 0.4, 0.02, 0.5, 150, 2, 80, true, 100, 200});
    assert_within(found.measured, 1, 0.02);
    assert_within(found.coverage[METRIC_ACCURACY], 0, 0.1);
    assert_within(found.coverage[METRIC_ACCURACY_CORRECTED], 1, 0.1);
    assert_within(found.width_ratio, 0.9, 0.15);
    assert_true(found.plain_verdicts > 0.8 && found.corrected_verdicts < 0.1);
}

TEST(perfect_agreement_on_a_few_items_is_not_certain)
{
    struct method method = quick_method();
    struct bootstrap *bootstrap = bootstrap_new("b", &method);
    struct label_pair pairs[40];
    for (int i = 0; i < 40; i++)
        pairs[i] = (struct label_pair){task_name(i), i % 2, i % 2};
    struct agreement apart = agreement_measure((struct label_pairs){pairs, 40, 1}, bootstrap);
    for (int i = 0; i < 40; i++)
        pairs[i].unit = task_name(i / 4);
    struct agreement grouped = agreement_measure((struct label_pairs){pairs, 40, 1}, bootstrap);
    bootstrap_free(bootstrap);

    assert_near(apart.kappa.value, 1);
    assert_true(apart.kappa.low < 0.9 && apart.bias.low < -0.03 && apart.bias.high > 0.03);
    assert_true(grouped.units == 10 && grouped.agreement.low < apart.agreement.low - 0.1);
}

TEST(the_label_of_most_needs_a_lead)
{
    assert_int_equal(label_of_most((int[]){2, 1, 1}, 3), 1);
    assert_int_equal(label_of_most((int[]){0, 0, 1, 1, 2}, 5), NO_LABEL);
    assert_int_equal(label_of_most((int[]){0, 1, 0, 2}, 4), 0);
    assert_int_equal(label_of_most((int[]){NO_LABEL, NO_LABEL, 2}, 3), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_random_sample_corrects_the_judge_and_all_labels_give_their_own_mean),
        cmocka_unit_test(hand_picked_labels_give_no_figure_even_if_they_are_called_random),
        cmocka_unit_test(labels_past_the_filled_start_of_a_sheet_are_left_out),
        cmocka_unit_test(labels_survive_storage_in_any_order),
        cmocka_unit_test(the_corrected_interval_holds_the_truth_where_the_judges_own_does_not),
        cmocka_unit_test(perfect_agreement_on_a_few_items_is_not_certain),
        cmocka_unit_test(the_label_of_most_needs_a_lead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
