/* The text of one result. */
#include <string.h>

#include "daemon/analysis/number_text.h"
#include "daemon/cli/print/report_text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/views/figure.h"

char *report_describe_partial(const json_t *result)
{
    const json_t *components = json_object_get(result, "components");
    g_autofree char *listed = json_join(components, ", ");
    struct metric_set all = metric_set_components();

    return g_strdup_printf("%zu of %d metrics: %s", json_array_size(components),
                           metric_set_size(&all), listed);
}

/* Neighbours in the catalogue that lack the same thing share a paragraph. */
void report_print_unmeasured(const json_t *unmeasured, int indent)
{
    json_auto_t *by_advice = json_object();
    const char *advice;
    json_t *names;

    for (const struct metric_info *m = metric_catalog; m < metric_catalog + METRIC_COUNT; m++) {
        const char *reason = json_text_at(unmeasured, m->name);
        if (m->kind != KIND_CORE || !reason)
            continue;
        g_autofree char *text = g_strdup_printf("%s. %s", reason, m->needs);
        json_array_append_new(json_array_at(by_advice, text), json_string(m->name));
    }
    if (json_object_size(by_advice) > 0)
        print_text(STYLE_BOLD, indent, "Not measured");
    json_object_foreach (by_advice, advice, names) {
        g_autofree char *listed = json_join(names, ", ");
        print_text(STYLE_PLAIN, indent + 2, "%s:", listed);
        print_text(STYLE_PLAIN, indent + 4, "%s", advice);
    }
}

static void add_metric(struct table *table, const json_t *result, enum metric metric, int depth)
{
    const char *name = metric_catalog[metric].name;
    const json_t *estimate = estimate_in(result, metric);
    bool is_partial = metric == METRIC_RELIABILITY && json_true_at(result, "partial");
    double value = json_number_at(estimate, "value");
    bool is_near_all = metric_is_share(&metric_catalog[metric]) && value > 0.999;

    if (!estimate && metric_catalog[metric].kind > KIND_DIMENSION)
        return;
    table_add(table, "%*s%s%s", 2 * depth, "", name, estimate && is_partial ? " (partial)" : "");
    table_add(table, "%s",
              (is_near_all ? number_share(value, NUMBER_PLAIN) : number_detailed(value)).text);
    if (estimate) {
        table_add(table, "%s to %s",
                  number_detailed(fmax(json_number_at(estimate, "low"), -INFINITY)).text,
                  number_detailed(fmin(json_number_at(estimate, "high"), INFINITY)).text);
        table_add(table, "%.0f", json_number_at(estimate, "tasks"));
    } else {
        table_add(table, "not measured");
        table_add(table, "-");
    }
}

static void add_dimension(struct table *table, const json_t *result, enum metric dimension)
{
    int depth = dimension != METRIC_SAFETY;

    add_metric(table, result, dimension, depth);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_catalog[m].kind == KIND_CORE &&
            metric_catalog[m].topic == metric_catalog[dimension].topic)
            add_metric(table, result, m, depth + 1);
    }
}

/* With only passes and failures, the worst of k runs is pass^k again. */
static bool adds_something(const json_t *result, enum metric metric)
{
    return metric < METRIC_WORST_AT_1 || metric >= METRIC_WORST_AT_1 + METRIC_MAX_K ||
           json_true_at(result, "has_partial_scores");
}

static void print_metrics(const json_t *result)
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

void report_print_result(const json_t *result)
{
    const json_t *runs = json_object_get(result, "runs");
    const json_t *adjustments = json_object_get(result, "adjustments");
    g_autofree char *partial = report_describe_partial(result);

    print_text(STYLE_BOLD, 0, "%s on %s%s", json_text_at(result, "agent"),
               json_text_at(result, "benchmark"),
               json_true_at(result, "simulated") ? " (simulated)" : "");
    print_text(STYLE_PLAIN, 2, "Tasks: %.0f. Runs: %.0f (%.0f graded, %.0f error, %.0f excluded).",
               json_number_at(result, "tasks"), json_number_at(runs, "total"),
               json_number_at(runs, "graded"), json_number_at(runs, "error"),
               json_number_at(runs, "excluded"));
    for (size_t i = 0; i < json_array_size(adjustments); i++)
        print_text(STYLE_PLAIN, 2, "%s", json_string_value(json_array_get(adjustments, i)));
    if (json_text_at(result, "unranked"))
        print_text(STYLE_WARNING, 2, "No rank: %s.", json_text_at(result, "unranked"));
    putchar('\n');
    print_metrics(result);
    putchar('\n');
    if (json_true_at(result, "partial") &&
        json_array_size(json_object_get(result, "components")) > 0)
        print_text(STYLE_PLAIN, 2, "The index is partial. It rests on %s.", partial);
    report_print_unmeasured(json_object_get(result, "unmeasured"), 2);
}
