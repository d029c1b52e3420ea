#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/terminal.h"

static int decimals_of(enum metric metric, const struct difference *difference)
{
    return number_places(metric, fmax(fabs(difference->a), fabs(difference->b)));
}

static void print_verdict(const struct compare_answer *answer)
{
    const char *a = answer->input->subjects[0].name, *b = answer->input->subjects[1].name;
    const char *metric = metric_catalog[answer->metric].name;
    const char *partial = answer->partial.has[answer->metric] ? " (partial)" : "";
    const struct difference *difference = &answer->comparison.metrics[answer->metric];
    const struct estimate *change = &difference->change;
    int decimals = decimals_of(answer->metric, difference);

    if (difference->withheld)
        print_text(STYLE_WARNING, 0, "INCONCLUSIVE: the verdict on %s is withheld: %s.", metric,
                   difference->withheld);
    else if (difference->verdict == VERDICT_INCONCLUSIVE)
        print_text(STYLE_WARNING, 0,
                   "INCONCLUSIVE: the runs do not show %s to be better or worse than %s on %s%s.",
                   b, a, metric, partial);
    else if (difference->verdict == VERDICT_BETTER)
        print_text(STYLE_GOOD, 0, "BETTER: %s is better than %s on %s%s.", b, a, metric, partial);
    else
        print_text(STYLE_BAD, 0, "WORSE: %s is worse than %s on %s%s.", b, a, metric, partial);
    if (!difference->withheld)
        print_text(STYLE_PLAIN, 0, "The difference is %s (95%% interval %s) on %zu shared task%s.",
                   number_fixed(change->value, decimals, NUMBER_SIGNED).text,
                   number_interval(change, decimals, NUMBER_SIGNED).text, change->tasks,
                   text_plural(change->tasks));
}

static bool has_same_values(const struct difference *metrics, enum metric one, enum metric other)
{
    const struct difference *x = &metrics[one], *y = &metrics[other];
    return !x->change.unmeasured && !y->change.unmeasured && fabs(x->a - y->a) < 1e-9 &&
           fabs(x->b - y->b) < 1e-9;
}

/* Without crashes or partial scores, several metrics are one figure under other names. */
static bool repeats_another(const struct difference *metrics, enum metric m)
{
    if (m == METRIC_PASS_HAT_1 || m == METRIC_PASS_AT_1 || m == METRIC_ACCURACY_GRADED)
        return has_same_values(metrics, m, METRIC_ACCURACY);
    if (m == METRIC_MEAN_SCORE)
        return has_same_values(metrics, m, METRIC_ACCURACY_GRADED);
    if (m >= METRIC_WORST_AT_1 && m < METRIC_WORST_AT_1 + METRIC_MAX_K)
        return has_same_values(metrics, METRIC_MEAN_SCORE, METRIC_ACCURACY_GRADED);
    return false;
}

static void add_row(struct table *table, const struct compare_answer *answer, enum metric metric)
{
    const struct difference *difference = &answer->comparison.metrics[metric];
    bool is_sure = difference->verdict != VERDICT_INCONCLUSIVE;
    int decimals = decimals_of(metric, difference);

    table_add(table, "%s%s", metric_catalog[metric].name,
              answer->partial.has[metric] ? " (partial)" : "");
    table_add(table, "%s", number_fixed(difference->a, decimals, NUMBER_PLAIN).text);
    table_add(table, "%s", number_fixed(difference->b, decimals, NUMBER_PLAIN).text);
    table_add(table, "%s", number_fixed(difference->change.value, decimals, NUMBER_SIGNED).text);
    table_add(table, "%s", number_interval(&difference->change, decimals, NUMBER_SIGNED).text);
    table_add(table, "%zu", difference->change.tasks);
    if (difference->withheld)
        table_add(table, "withheld");
    else
        table_add(table, "%s", is_sure ? verdict_names[difference->verdict] : "");
}

static struct metric_set shown_metrics(const struct compare_answer *answer)
{
    const struct difference *metrics = answer->comparison.metrics;
    struct metric_set shown;

    for (enum metric m = 0; m < (enum metric)METRIC_COUNT; m++)
        shown.has[m] =
            !metrics[m].change.unmeasured && (m == answer->metric || !repeats_another(metrics, m));
    return shown;
}

static void print_withheld(const struct difference *metrics, const struct metric_set *shown)
{
    g_autoptr(GPtrArray) groups = reason_groups_new();

    for (int m = 0; m < METRIC_COUNT; m++) {
        if (shown->has[m] && metrics[m].withheld)
            reason_groups_add(groups, metrics[m].withheld, metric_catalog[m].name);
    }
    for (size_t i = 0; i < groups->len; i++) {
        const struct reason_group *group = groups->pdata[i];
        g_autofree char *list = names_join(group->names, 4);
        print_text(STYLE_PLAIN, 0, "Withheld for %s: %s.", list, group->reason);
    }
}

static void print_metrics(const struct compare_answer *answer)
{
    static const char *const headings[] = {"Metric",        ">A",     ">B",   ">B - A",
                                           ">95% interval", ">Tasks", "B is", NULL};
    struct metric_set shown = shown_metrics(answer);

    if (metric_set_size(&shown) == 0)
        return;
    struct table *table = table_new(headings);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (shown.has[m])
            add_row(table, answer, m);
    }
    putchar('\n');
    table_print(table, 0);
    putchar('\n');
    print_text(STYLE_PLAIN, 0,
               "A blank in the last column means inconclusive, which is not the same as equal. "
               "Among so many metrics, a lone verdict can be chance.");
    print_withheld(answer->comparison.metrics, &shown);
}

static void print_moves(const struct comparison *comparison)
{
    static const char *const headings[] = {"Task", ">A passed", ">B passed", ">Change", NULL};

    if (comparison->move_count == 0)
        return;
    struct table *table = table_new(headings);
    for (size_t i = 0; i < comparison->move_count; i++) {
        const struct task_move *move = &comparison->moves[i];
        table_add(table, "%s", move->task);
        table_add(table, "%zu of %zu", move->successes_a, move->runs_a);
        table_add(table, "%zu of %zu", move->successes_b, move->runs_b);
        table_add(table, "%+.2f", move->change);
    }
    print_heading("Tasks that moved most (B passed more often on %zu, less often on %zu)",
                  comparison->tasks_improved, comparison->tasks_regressed);
    table_print(table, 2);
}

void compare_print_text(const struct compare_answer *answer)
{
    const struct decision_input *input = answer->input;

    print_verdict(answer);
    putchar('\n');
    print_text(STYLE_PLAIN, 0, "On %s, A is %s and B is %s.", input->benchmark,
               input->subjects[0].name, input->subjects[1].name);
    print_subjects(input);
    print_notes(answer->notes);
    print_metrics(answer);
    print_moves(&answer->comparison);
}
