#include "daemon/logs/reading/totals.h"

#include <math.h>

#include "daemon/base/text.h"

static const double rounding = 0.00005001; /* some harnesses keep four decimals */

void totals_keep_tasks(struct totals *totals)
{
    if (!totals->by_task)
        totals->by_task = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void add_sums(struct outcome_sums *sums, const struct outcome_sums *more)
{
    sums->graded += more->graded;
    sums->errors += more->errors;
    sums->excluded += more->excluded;
    sums->successes += more->successes;
    sums->score += more->score;
}

void totals_add_sums(struct totals *totals, const struct outcome_sums *sums)
{
    add_sums(&totals->all, sums);
}

void totals_add(struct totals *totals, const struct run *run)
{
    struct outcome_sums one = {
        .graded = run->status == RUN_GRADED,
        .errors = run->status == RUN_ERROR,
        .excluded = !run_status_is_measured(run->status),
        .successes = run->success,
        .score = isnan(run->score) ? run->success : run->score,
    };
    add_sums(&totals->all, &one);
    if (!totals->by_task)
        return;
    struct outcome_sums *task = g_hash_table_lookup(totals->by_task, run->task);
    if (task)
        add_sums(task, &one);
    else
        g_hash_table_insert(totals->by_task, g_strdup(run->task), g_memdup2(&one, sizeof one));
}

void totals_clear(struct totals *totals)
{
    g_clear_pointer(&totals->by_task, g_hash_table_unref);
    totals->all = (struct outcome_sums){0};
}

/* NAN when no run counts. */
static double mean_of(const struct outcome_sums *sums, const struct headline *headline)
{
    double count = sums->graded + (headline->errors_count ? sums->errors : 0);
    return count ? (headline->counts_successes ? sums->successes : sums->score) / count : NAN;
}

static double figure_of(const struct totals *totals, const struct headline *headline)
{
    if (!headline->by_task || !totals->by_task)
        return mean_of(&totals->all, headline);

    double sum = 0, count = 0;
    GHashTableIter each;
    void *task;
    g_hash_table_iter_init(&each, totals->by_task);
    while (g_hash_table_iter_next(&each, NULL, &task)) {
        double mean = mean_of(task, headline);
        sum += isnan(mean) ? 0 : mean;
        count += !isnan(mean);
    }
    return count ? sum / count : NAN;
}

/* Some harnesses state a percentage. */
static bool agrees(double stated, double figure)
{
    return isnan(stated) || isnan(figure) || fabs(stated - figure) <= rounding ||
           (stated > 1 && figure <= 1 && fabs(stated - 100 * figure) <= 0.05);
}

char *totals_compare(const struct totals *totals, const struct headline *headline, const char *log)
{
    const struct outcome_sums *all = &totals->all;
    double runs = all->graded + all->errors + all->excluded, figure = figure_of(totals, headline);
    GString *warning = g_string_new(NULL);

    if (!isnan(headline->runs) && headline->runs != runs)
        g_string_printf(warning, "%s states %.0f run%s, but relix read %.0f", log, headline->runs,
                        text_plural(headline->runs), runs);
    if (!agrees(headline->value, headline->clipped ? CLAMP(figure, 0, 1) : figure)) {
        g_string_append_printf(warning,
                               "%s states %s %.5g, but the runs that relix read give %s%.5g",
                               warning->len ? "; it" : log, headline->name, headline->value,
                               headline->counts_successes ? "" : "a mean score of ", figure);
        g_string_append_printf(warning, " (accuracy %.5g; %.0f graded, %.0f error, %.0f excluded)",
                               all->successes / (all->graded + all->errors), all->graded,
                               all->errors, all->excluded);
    }
    return g_string_free(warning, !warning->len);
}
