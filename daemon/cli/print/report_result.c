/* The text of one result. */
#include "daemon/base/text.h"
#include "daemon/base/texts.h"
#include "daemon/cli/print/report_text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/views/figure.h"

char *report_describe_partial(const struct result *result)
{
    g_autofree const char **names = metric_set_names(&result->components);
    g_autofree char *listed = texts_join(names, ", ");
    struct metric_set all = metric_set_components();

    return g_strdup_printf("%zu of %d metrics: %s", texts_count(names), metric_set_size(&all),
                           listed);
}

/* Metrics that lack the same thing share a paragraph. */
void report_print_lacks(const struct lacks *lacks, int indent)
{
    struct metric_set left = metric_set_core(), alike;
    enum metric first;

    for (int printed = 0; lacks_take_alike(lacks, &left, &first, &alike); printed++) {
        g_autofree const char **names = metric_set_names(&alike);
        g_autofree char *listed = texts_join(names, ", ");
        const char *advice = lacks->advice[first];
        if (printed == 0)
            print_text(STYLE_BOLD, indent, "Not measured");
        print_text(STYLE_PLAIN, indent + 2, "%s:", listed);
        print_text(STYLE_PLAIN, indent + 4, "%s.%s%s", lacks->reasons[first], advice ? " " : "",
                   advice ? advice : "");
    }
}

void report_print_unmeasured(const struct result *result, int indent)
{
    struct lacks lacks = {0};
    lacks_add(&lacks, result);
    report_print_lacks(&lacks, indent);
    lacks_clear(&lacks);
}

static void add_metric(struct table *table, const struct result *result, enum metric metric,
                       int depth)
{
    const struct metric_info *info = &metric_catalog[metric];
    const struct estimate *estimate = &result->metrics[metric];
    bool is_partial = metric == METRIC_RELIABILITY && result->partial && !estimate->unmeasured;
    bool is_near_all = metric_is_share(info) && estimate->value > 0.999;

    if (estimate->unmeasured && !metric_is_composite(metric))
        return;
    table_add(table, "%*s%s%s", 2 * depth, "", info->name, is_partial ? " (partial)" : "");
    table_add(table, "%s",
              is_near_all ? number_share(estimate->value, NUMBER_PLAIN).text
                          : number_detailed(estimate->value).text);
    if (estimate->unmeasured) {
        table_add(table, "not measured");
        table_add(table, "-");
        return;
    }
    table_add(table, "%s to %s", number_detailed(estimate->low).text,
              number_detailed(estimate->high).text);
    table_add(table, "%zu", estimate->tasks);
}

static void add_dimension(struct table *table, const struct result *result, enum metric dimension)
{
    int depth = metric_catalog[dimension].in_index;

    add_metric(table, result, dimension, depth);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_catalog[m].kind == KIND_CORE &&
            metric_catalog[m].topic == metric_catalog[dimension].topic)
            add_metric(table, result, m, depth + 1);
    }
}

/* With only passes and failures, the worst of k runs is pass^k again. */
static bool adds_something(const struct result *result, enum metric metric)
{
    return !metric_in_family(metric, METRIC_WORST_AT_1) || result->has_partial_scores;
}

static void print_metrics(const struct result *result)
{
    struct table *table =
        table_new((const char *[]){"Metric", ">Value", ">95% interval", ">Tasks", NULL});

    add_metric(table, result, METRIC_RELIABILITY, 0);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_catalog[m].kind == KIND_DIMENSION)
            add_dimension(table, result, m);
        else if (metric_catalog[m].kind == KIND_EXTRA && adds_something(result, m))
            add_metric(table, result, m, 0);
    }
    table_print(table, 2);
}

void report_print_credits(const struct result *result, const char *heading, int indent)
{
    g_auto(GStrv) credits = result_credits(result);
    if (credits[0])
        print_text(STYLE_BOLD, indent, "%s", heading);
    for (char **credit = credits; *credit; credit++)
        print_text(STYLE_PLAIN, indent + 2, "%s", *credit);
}

static void print_counts(const struct result *result)
{
    const struct run_counts *runs = &result->runs;
    g_autofree char *pending =
        runs->pending ? g_strdup_printf(", %zu pending", runs->pending) : NULL;

    print_text(STYLE_PLAIN, 2, "Tasks: %zu. Runs: %zu (%zu graded, %zu error, %zu excluded%s).",
               result->tasks, runs->total, runs->graded, runs->error, runs->excluded,
               pending ?: "");
}

void report_print_incomplete(const struct index *index)
{
    if (index->rejected_records > 0)
        print_text(STYLE_WARNING, 2,
                   "Incomplete: part of the input was rejected (%zu error%s), so these figures may "
                   "rest on only some of the runs.",
                   index->rejected_records, text_plural(index->rejected_records));
}

void report_print_result(const struct index *index, const struct result *result)
{
    g_autofree char *partial = report_describe_partial(result);

    print_text(STYLE_BOLD, 0, "%s on %s%s", result->agent, result->benchmark,
               result->simulated ? " (simulated)" : "");
    report_print_incomplete(index);
    print_counts(result);
    for (const char *const *note = result->adjustments; *note; note++)
        print_text(STYLE_PLAIN, 2, "%s", *note);
    if (!result_is_ranked(result))
        print_text(STYLE_WARNING, 2, "No rank: %s.", result->rank.unranked);
    putchar('\n');
    print_metrics(result);
    putchar('\n');
    if (result->partial && metric_set_size(&result->components) > 0)
        print_text(STYLE_PLAIN, 2, "The index is partial. It rests on %s.", partial);
    report_print_credits(result, "Whose word these figures rest on", 2);
    report_print_unmeasured(result, 2);
}
