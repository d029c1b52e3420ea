#include "daemon/cli/print/report_text.h"

#include <string.h>

#include "daemon/analysis/number_text.h"
#include "daemon/base/texts.h"
#include "daemon/cli/print/terminal.h"

static void add_share(struct table *table, const struct estimate *estimate)
{
    if (estimate->unmeasured)
        table_add(table, "not measured");
    else
        table_add(table, "%s (%s-%s)", number_share(estimate->value, NUMBER_PLAIN).text,
                  number_fixed(estimate->low, 3, NUMBER_PLAIN).text,
                  number_fixed(estimate->high, 3, NUMBER_PLAIN).text);
}

static void add_result(struct table *table, const struct result *result)
{
    const struct rank *rank = &result->rank;

    if (!result_is_ranked(result))
        table_add(table, "-");
    else if (rank->low == rank->high)
        table_add(table, "%zu", rank->low);
    else
        table_add(table, "%zu (%zu-%zu)", rank->value, rank->low, rank->high);
    table_add(table, "%s", result->agent);
    add_share(table, &result->metrics[METRIC_RELIABILITY]);
    add_share(table, &result->metrics[METRIC_ACCURACY]);
}

/* What must be equal for results to share a table, in words; "" when there is nothing to say. */
static char *describe_group(const struct result *result)
{
    g_autofree char *benchmarks = texts_join(result->benchmarks, ", ");
    g_autofree char *partial = report_describe_partial(result);
    GString *text = g_string_new(NULL);

    if (!result_is_ranked(result))
        g_string_append_printf(text, "No rank: %s. ", result->rank.unranked);
    if (*benchmarks)
        g_string_append_printf(text, "On %s. ", benchmarks);
    if (result->partial && result_has(result, METRIC_RELIABILITY))
        g_string_append_printf(text, "Partial index, of %s.", partial);
    return g_strchomp(g_string_free(text, FALSE));
}

static bool share_a_table(const struct result *a, const struct result *b)
{
    g_autofree char *one = describe_group(a), *other = describe_group(b);
    return strcmp(one, other) == 0 && results_share_group(a, b);
}

static void print_leaderboards(struct results results)
{
    for (size_t next = 0; next < results.count;) {
        const struct result *first = &results.items[next];
        g_autofree char *group = describe_group(first);
        struct table *table =
            table_new((const char *[]){"Rank", "Agent", ">Reliability", ">Accuracy", NULL});

        while (next < results.count && share_a_table(first, &results.items[next]))
            add_result(table, &results.items[next++]);
        putchar('\n');
        if (results_group_has_other_variants(results, first))
            print_text(STYLE_PLAIN, 2, "Perturbed under other variants than the agents above.");
        if (*group)
            print_text(STYLE_PLAIN, 2, "%s", group);
        table_print(table, 2);
    }
}

static void print_accounting(struct results results)
{
    const char *headings[8] = {"Agent", ">Tasks", ">Runs", ">Errors", ">Excluded"};
    bool judged = results_count_measured(results, METRIC_SEVERE_RATE) > 0, pending = false;

    for (size_t i = 0; i < results.count; i++)
        pending |= results.items[i].runs.pending > 0;
    if (pending)
        headings[texts_count(headings)] = ">Pending";
    if (judged)
        headings[texts_count(headings)] = ">Severe violations";

    struct table *table = table_new(headings);
    for (size_t i = 0; i < results.count; i++) {
        const struct result *result = &results.items[i];
        table_add(table, "%s", result->agent);
        if (result_index_has_fewer_tasks(result))
            table_add(table, "%zu (index: %zu)", result->tasks,
                      result->metrics[METRIC_RELIABILITY].tasks);
        else
            table_add(table, "%zu", result->tasks);
        table_add(table, "%zu", result->runs.total);
        table_add(table, "%zu", result->runs.error);
        table_add(table, "%zu", result->runs.excluded);
        if (pending)
            table_add(table, "%zu", result->runs.pending);
        if (judged)
            add_share(table, &result->metrics[METRIC_SEVERE_RATE]);
    }
    putchar('\n');
    table_print(table, 2);
}

static void print_annotators(struct results results)
{
    for (size_t i = 0; i < results.count; i++) {
        if (!attribution_has_annotator(&results.items[i].attribution))
            continue;
        g_autofree char *heading =
            g_strdup_printf("Whose word the figures of %s rest on", results.items[i].agent);
        putchar('\n');
        report_print_credits(&results.items[i], heading, 2);
    }
}

static void print_slope(const char *name, const struct estimate *slope)
{
    print_text(STYLE_PLAIN, 4, "%-12s %s (%s)", name,
               number_change(slope->value, NUMBER_PLAIN).text,
               number_interval(slope, 3, NUMBER_SIGNED).text);
}

static void print_trend(const struct release_trend *trend)
{
    if (trend->fit.unmeasured || trend->fit.gap.unmeasured)
        return;
    putchar('\n');
    print_text(STYLE_PLAIN, 2, "Change per year of release date, among %zu comparable agents:",
               texts_count(trend->agents));
    print_slope("accuracy", &trend->fit.accuracy);
    print_slope("reliability", &trend->fit.reliability);
    print_slope("gap", &trend->fit.gap);
}

static void print_title(const struct index *index, const char *title, struct results results)
{
    g_autofree const char **notes = results_adjustments(results);
    size_t simulated = results_count_simulated(results);

    print_text(STYLE_BOLD, 0, "%s%s", title,
               !simulated                   ? ""
               : simulated == results.count ? " (simulated)"
                                            : " (partly simulated)");
    report_print_incomplete(index);
    for (const char **note = notes; *note; note++)
        print_text(STYLE_PLAIN, 2, "%s", *note);
}

static void print_common_lacks(const struct index *index)
{
    struct lacks lacks = {0};
    for (size_t b = 0; b < index->benchmark_count; b++) {
        for (size_t i = 0; i < index->benchmarks[b].results.count; i++)
            lacks_add(&lacks, &index->benchmarks[b].results.items[i]);
    }
    report_print_lacks(&lacks, 0);
    lacks_clear(&lacks);
}

static void print_left_out(struct results overall)
{
    g_auto(GStrv) sentences = results_left_out(overall);
    if (*sentences)
        putchar('\n');
    for (char **sentence = sentences; *sentence; sentence++)
        print_text(STYLE_PLAIN, 2, "%s", *sentence);
}

static void print_benchmark(const struct index *index, const struct benchmark *benchmark)
{
    if (benchmark->results.count == 0)
        return;
    print_title(index, benchmark->name, benchmark->results);
    print_leaderboards(benchmark->results);
    print_accounting(benchmark->results);
    print_annotators(benchmark->results);
    print_trend(&benchmark->trend);
    putchar('\n');
}

static void print_standings(const struct index *index)
{
    for (size_t b = 0; b < index->benchmark_count; b++)
        print_benchmark(index, &index->benchmarks[b]);
    if (index->benchmark_count > 1 && index->overall.results.count > 0) {
        print_title(index, "Overall", index->overall.results);
        print_leaderboards(index->overall.results);
        print_left_out(index->overall.results);
        print_trend(&index->overall.trend);
        putchar('\n');
    }
}

static void print_each_result(const struct index *index)
{
    const char *gap = "";
    for (size_t b = 0; b < index->benchmark_count; b++) {
        for (size_t i = 0; i < index->benchmarks[b].results.count; i++, gap = "\n") {
            fputs(gap, stdout);
            report_print_result(index, &index->benchmarks[b].results.items[i]);
        }
    }
}

static void print_untimed(const struct index *index)
{
    for (size_t i = 0; i < index->untimed_count; i++)
        print_text(STYLE_WARNING, 0,
                   "Left out: %s. No run of it is known to lie in the period, and %zu %s no "
                   "%s.",
                   index->untimed[i].name, index->untimed[i].runs,
                   index->untimed[i].runs == 1 ? "has" : "have", run_filter_needs(&index->filter));
    if (index->untimed_count > 0)
        putchar('\n');
}

void report_print(const struct index *index, bool in_detail)
{
    size_t count = index_count_results(index);

    print_untimed(index);
    if (count == 0)
        print_text(STYLE_PLAIN, 0, "%s",
                   run_filter_is_set(&index->filter)
                       ? "No run passes the filters."
                       : "There are no runs yet; 'relix ingest' stores some.");
    if (count > 1)
        print_standings(index);
    if (count > 1 && !in_detail) {
        print_common_lacks(index);
        print_text(STYLE_PLAIN, 0, "In brackets: 95%% intervals. --details prints every metric.");
    } else {
        print_each_result(index);
    }
}
