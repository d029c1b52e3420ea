#include "metrics/sample/random_labels.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "metrics/method.h"
#include "metrics/order.h"
#include "metrics/seed.h"

/* A sample that is truly random fails each check this often, at most. */
#define FALSE_ALARM 0.001

enum { MOST_SKIPPED_PERCENT = 5 };
static const int64_t DAY = 86400LL * 1000000;

uint64_t sheet_place(uint64_t seed, uint64_t key)
{
    return seed_with_number(seed, key);
}

struct label_candidate label_candidate_of(const struct run *run, struct labelling labelling,
                                          size_t number)
{
    const char *name = run->batch ?: run->agent_version;
    uint64_t build = name ? seed_with_text(0, name) : (uint64_t)(run->finished_at / DAY);
    return (struct label_candidate){labelling, build, number};
}

static bool has_label(const struct label_candidate *run)
{
    return run->labelling.label != LABEL_NONE;
}

static int by_place(const void *left, const void *right, void *seed)
{
    const struct label_candidate *a = left, *b = right;
    uint64_t x = sheet_place(*(int64_t *)seed, a->labelling.key);
    uint64_t y = sheet_place(*(int64_t *)seed, b->labelling.key);
    return COMPARE(x, y);
}

/* Takes the longest start of the sheet's order in which hardly any run lacks a label. A few labels
 * there could be hand-picked ones that lie first by chance. */
static void choose_from_sheet(struct label_candidate *runs, size_t count, int64_t seed)
{
    size_t labelled = 0, end = 0;
    qsort_r(runs, count, sizeof *runs, by_place, &seed);
    for (size_t i = 0; i < count; i++) {
        labelled += has_label(&runs[i]);
        if (has_label(&runs[i]) && 100 * labelled >= (100 - MOST_SKIPPED_PERCENT) * (i + 1))
            end = i + 1;
    }
    for (size_t i = 0; i < end && end >= METHOD_MIN_TASKS; i++)
        runs[i].is_chosen |= has_label(&runs[i]);
}

/* The seeds that enough labels name to be worth a look. */
static GArray *list_seeds(const struct label_candidate *runs, size_t count)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(g_int64_hash, g_int64_equal);
    GArray *seeds = g_array_new(false, false, sizeof(int64_t));
    for (const struct label_candidate *run = runs; run < runs + count; run++) {
        const int64_t *seed = &run->labelling.seed;
        if (!has_label(run) || *seed == SEED_DECLARED)
            continue;
        size_t labels = GPOINTER_TO_SIZE(g_hash_table_lookup(uses, seed)) + 1;
        g_hash_table_insert(uses, (void *)seed, GSIZE_TO_POINTER(labels));
        g_array_append_vals(seeds, seed, labels == METHOD_MIN_TASKS);
    }
    return seeds;
}

/* Some runs, and how many of them were drawn. */
struct share {
    unsigned runs, drawn;
};

static void count_in(struct share *share, bool drawn)
{
    share->runs++;
    share->drawn += drawn;
}

/* The chance that a random draw from the whole takes no more than this from the part. */
static double chance_of_so_few(struct share part, struct share whole)
{
    return gsl_cdf_hypergeometric_P(part.drawn, part.runs, whole.runs - part.runs, whole.drawn);
}

static bool is_lopsided(struct share part, struct share whole, size_t parts)
{
    struct share rest = {whole.runs - part.runs, whole.drawn - part.drawn};
    return 2 * (double)parts * MIN(chance_of_so_few(part, whole), chance_of_so_few(rest, whole)) <
           FALSE_ALARM;
}

static int by_build(const void *left, const void *right)
{
    const struct label_candidate *a = left, *b = right;
    return COMPARE(a->build, b->build);
}

static bool favours_a_build(struct label_candidate *runs, size_t count, struct share all)
{
    g_autoptr(GArray) builds = g_array_new(false, true, sizeof(struct share));
    qsort(runs, count, sizeof *runs, by_build);
    for (size_t i = 0; i < count; i++) {
        g_array_set_size(builds, builds->len + (i == 0 || runs[i].build != runs[i - 1].build));
        count_in(&g_array_index(builds, struct share, builds->len - 1), runs[i].is_chosen);
    }
    for (size_t b = 0; b < builds->len; b++) {
        if (is_lopsided(g_array_index(builds, struct share, b), all, builds->len))
            return true;
    }
    return false;
}

/* People who look only at what they dispute agree with the judge less than a coin would. */
static bool favours_disputes(const struct label_candidate *runs, size_t count)
{
    struct share declared = {0}, passed = {0};
    for (const struct label_candidate *run = runs; run < runs + count; run++) {
        if (!has_label(run) || run->labelling.seed != SEED_DECLARED)
            continue;
        count_in(&declared, run->labelling.label == LABEL_PASS);
        if (run->labelling.judge_passes)
            count_in(&passed, run->labelling.label == LABEL_PASS);
    }
    return declared.runs > 0 && chance_of_so_few(passed, declared) < FALSE_ALARM;
}

static bool looks_hand_picked(struct label_candidate *runs, size_t count)
{
    struct share all = {0}, passed = {0};
    for (size_t i = 0; i < count; i++) {
        count_in(&all, runs[i].is_chosen);
        if (runs[i].labelling.judge_passes)
            count_in(&passed, runs[i].is_chosen);
    }
    return all.drawn > 0 && all.drawn < all.runs &&
           (is_lopsided(passed, all, 1) || favours_a_build(runs, count, all) ||
            favours_disputes(runs, count));
}

void random_labels_choose(struct label_candidate *runs, size_t count)
{
    g_autoptr(GArray) seeds = list_seeds(runs, count);
    for (size_t i = 0; i < count; i++)
        runs[i].is_chosen = has_label(&runs[i]) && runs[i].labelling.seed == SEED_DECLARED;
    for (size_t s = 0; s < seeds->len; s++)
        choose_from_sheet(runs, count, g_array_index(seeds, int64_t, s));
    if (!looks_hand_picked(runs, count))
        return;
    for (size_t i = 0; i < count; i++)
        runs[i].is_chosen = false;
}
