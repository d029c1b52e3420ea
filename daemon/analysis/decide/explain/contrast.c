#include "daemon/analysis/decide/explain/contrast.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

struct sign_counts {
    size_t runs[2]; /* failing, passing */
    const struct trace *last;
};

/* `tallies` maps an action to two of them: its calls and its errors. */
static void count_trace(GHashTable *tallies, const struct trace *trace)
{
    for (size_t i = 0; i < trace->length; i++) {
        const struct step *step = &trace->steps[i];
        struct sign_counts *pair = g_hash_table_lookup(tallies, step->action);
        if (!pair) {
            pair = g_new0(struct sign_counts, 2);
            g_hash_table_insert(tallies, (char *)step->action, pair);
        }
        for (struct sign_counts *counts = pair; counts <= pair + step->failed; counts++) {
            counts->runs[trace->passed] += counts->last != trace;
            counts->last = trace;
        }
    }
}

static void add_sign(struct contrast *contrast, const char *action, bool is_error,
                     const struct sign_counts *counts)
{
    struct sign sign = {action, is_error, .passing = counts->runs[1], .failing = counts->runs[0]};
    size_t shown = sign.passing + sign.failing;

    /* One division, so that equal gaps are equal numbers. */
    sign.gap =
        ((double)sign.failing * contrast->passing - (double)sign.passing * contrast->failing) /
        ((double)contrast->passing * contrast->failing);
    if (shown > 0 && shown < contrast->passing + contrast->failing)
        g_array_append_val(contrast->varying, sign);
}

/* Twice the smaller tail of Fisher's exact test. */
static double chance_of(const struct sign *sign, const struct contrast *contrast)
{
    unsigned shown = sign->passing + sign->failing;
    if (sign->gap > 0)
        return 2 *
               gsl_cdf_hypergeometric_P(sign->passing, contrast->passing, contrast->failing, shown);
    return 2 * gsl_cdf_hypergeometric_P(sign->failing, contrast->failing, contrast->passing, shown);
}

static int widest_first(const void *left, const void *right)
{
    const struct sign *a = left, *b = right;
    if (fabs(a->gap) != fabs(b->gap))
        return fabs(a->gap) > fabs(b->gap) ? -1 : 1;
    if (a->gap != b->gap)
        return a->gap > b->gap ? -1 : 1;
    return a->action != b->action ? strcmp(a->action, b->action) : a->is_error - b->is_error;
}

static void pick_telling_signs(struct contrast *contrast)
{
    for (size_t i = 0; i < contrast->varying->len; i++) {
        struct sign sign = g_array_index(contrast->varying, struct sign, i);
        sign.beyond_chance = chance_of(&sign, contrast) * contrast->varying->len < CHANCE_LEVEL;
        if ((fabs(sign.gap) > 0.5 || sign.beyond_chance) && (!sign.is_error || sign.gap > 0))
            g_array_append_val(contrast->signs, sign);
    }
    g_array_sort(contrast->signs, widest_first);
}

static void find_signs(struct contrast *contrast, const GPtrArray *traces)
{
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTableIter each;
    void *action, *value;

    for (size_t i = 0; i < traces->len; i++)
        count_trace(tallies, traces->pdata[i]);
    for (g_hash_table_iter_init(&each, tallies); g_hash_table_iter_next(&each, &action, &value);) {
        const struct sign_counts *calls = value, *errors = calls + 1;
        add_sign(contrast, action, false, calls);
        /* An action that gives an error whenever it is called is one sign, not two. */
        if (memcmp(calls->runs, errors->runs, sizeof calls->runs) != 0)
            add_sign(contrast, action, true, errors);
    }
}

static size_t shared_steps(const struct trace *a, const struct trace *b)
{
    size_t n = 0;
    while (n < a->length && n < b->length && a->steps[n].action == b->steps[n].action)
        n++;
    return n;
}

static int by_actions(const void *left, const void *right)
{
    const struct trace *a = *(const struct trace *const *)left;
    const struct trace *b = *(const struct trace *const *)right;
    size_t n = shared_steps(a, b);

    if (n < a->length && n < b->length)
        return strcmp(a->steps[n].action, b->steps[n].action);
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : a->passed - b->passed;
}

/* Once sorted, the two runs of opposite outcome that agree longest include a pair of neighbours. */
static void find_closest(struct contrast *contrast, GPtrArray *traces)
{
    g_ptr_array_sort(traces, by_actions);
    for (size_t i = 1; i < traces->len; i++) {
        const struct trace *a = traces->pdata[i - 1], *b = traces->pdata[i];
        size_t shared = shared_steps(a, b);
        bool same = shared == a->length && shared == b->length;
        if (a->passed == b->passed ||
            (contrast->closest_passing && shared <= contrast->shared_steps && !same))
            continue;
        contrast->closest_passing = a->passed ? a : b;
        contrast->closest_failing = a->passed ? b : a;
        contrast->shared_steps = shared;
        if (same)
            return;
    }
}

struct contrast contrast_make(GPtrArray *traces)
{
    struct contrast contrast = {.varying = g_array_new(FALSE, FALSE, sizeof(struct sign)),
                                .signs = g_array_new(FALSE, FALSE, sizeof(struct sign))};

    for (size_t i = 0; i < traces->len; i++)
        contrast.passing += ((const struct trace *)traces->pdata[i])->passed;
    contrast.failing = traces->len - contrast.passing;
    if (contrast.passing > 0 && contrast.failing > 0) {
        find_signs(&contrast, traces);
        pick_telling_signs(&contrast);
        find_closest(&contrast, traces);
    }
    return contrast;
}

void contrast_clear(struct contrast *contrast)
{
    g_clear_pointer(&contrast->varying, g_array_unref);
    g_clear_pointer(&contrast->signs, g_array_unref);
}
