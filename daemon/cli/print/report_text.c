#include "daemon/cli/print/report_text.h"

#include <string.h>

#include "daemon/analysis/number_text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/views/figure.h"

static void add_share(struct table *table, const json_t *estimate)
{
    if (estimate)
        table_add(table, "%s (%.3f-%.3f)",
                  number_share(json_number_at(estimate, "value"), NUMBER_PLAIN).text,
                  json_number_at(estimate, "low"), json_number_at(estimate, "high"));
    else
        table_add(table, "not measured");
}

static void add_entry(struct table *table, const json_t *entry)
{
    const json_t *rank = json_object_get(entry, "rank");
    double low = json_number_at(rank, "low"), high = json_number_at(rank, "high");

    if (json_is_null(rank))
        table_add(table, "-");
    else if (low == high)
        table_add(table, "%.0f", low);
    else
        table_add(table, "%.0f (%.0f-%.0f)", json_number_at(rank, "value"), low, high);
    table_add(table, "%s", json_text_at(entry, "agent"));
    add_share(table, estimate_in(entry, METRIC_RELIABILITY));
    add_share(table, estimate_in(entry, METRIC_ACCURACY));
}

/* What must be equal for entries to share a table, in words; "" when there is nothing to say. */
static char *describe_group(const json_t *entry)
{
    g_autofree char *benchmarks = json_join(json_object_get(entry, "benchmarks"), ", ");
    g_autofree char *partial = report_describe_partial(entry);
    GString *text = g_string_new(NULL);

    if (json_text_at(entry, "unranked"))
        g_string_append_printf(text, "No rank: %s. ", json_text_at(entry, "unranked"));
    if (*benchmarks)
        g_string_append_printf(text, "On %s. ", benchmarks);
    if (json_true_at(entry, "partial") && estimate_in(entry, METRIC_RELIABILITY))
        g_string_append_printf(text, "Partial index, of %s.", partial);
    return g_strchomp(g_string_free(text, FALSE));
}

static bool share_a_table(const json_t *a, const json_t *b)
{
    g_autofree char *one = describe_group(a), *other = describe_group(b);
    return strcmp(one, other) == 0 && json_count_at(json_object_get(a, "rank"), "group") ==
                                          json_count_at(json_object_get(b, "rank"), "group");
}

static void print_leaderboards(const json_t *entries)
{
    for (size_t next = 0; next < json_array_size(entries);) {
        const json_t *first = json_array_get(entries, next);
        g_autofree char *group = describe_group(first);
        struct table *table =
            table_new((const char *[]){"Rank", "Agent", ">Reliability", ">Accuracy", NULL});

        while (next < json_array_size(entries) &&
               share_a_table(first, json_array_get(entries, next)))
            add_entry(table, json_array_get(entries, next++));
        putchar('\n');
        if (*group)
            print_text(STYLE_PLAIN, 2, "%s", group);
        table_print(table, 2);
    }
}

static void print_accounting(const json_t *results)
{
    bool judged = false;
    json_t *result;
    size_t i;

    json_array_foreach (results, i, result)
        judged |= estimate_in(result, METRIC_SEVERE_RATE) != NULL;
    struct table *table =
        table_new((const char *[]){"Agent", ">Tasks", ">Runs", ">Errors", ">Excluded",
                                   judged ? ">Severe violations" : NULL, NULL});
    json_array_foreach (results, i, result) {
        const json_t *runs = json_object_get(result, "runs");
        table_add(table, "%s", json_text_at(result, "agent"));
        table_add(table, "%.0f", json_number_at(result, "tasks"));
        table_add(table, "%.0f", json_number_at(runs, "total"));
        table_add(table, "%.0f", json_number_at(runs, "error"));
        table_add(table, "%.0f", json_number_at(runs, "excluded"));
        if (judged)
            add_share(table, estimate_in(result, METRIC_SEVERE_RATE));
    }
    putchar('\n');
    table_print(table, 2);
}

static void print_trend(const json_t *trend)
{
    static const char *const slopes[] = {"accuracy", "reliability", "gap"};
    if (!json_is_object(json_object_get(trend, "gap")))
        return;
    putchar('\n');
    print_text(STYLE_PLAIN, 2, "Change per year of release date, among %zu comparable agents:",
               json_array_size(json_object_get(trend, "agents")));
    for (size_t i = 0; i < G_N_ELEMENTS(slopes); i++) {
        const json_t *slope = json_object_get(trend, slopes[i]);
        print_text(STYLE_PLAIN, 4, "%-12s %+.3f (%+.3f to %+.3f)", slopes[i],
                   json_number_at(slope, "value"), json_number_at(slope, "low"),
                   json_number_at(slope, "high"));
    }
}

static void print_title(const char *title, const json_t *entries)
{
    json_auto_t *notes = distinct_adjustments(entries);
    json_t *entry, *note;
    size_t i, simulated = 0;

    json_array_foreach (entries, i, entry)
        simulated += json_true_at(entry, "simulated");
    print_text(STYLE_BOLD, 0, "%s%s", title,
               !simulated                              ? ""
               : simulated == json_array_size(entries) ? " (simulated)"
                                                       : " (partly simulated)");
    json_array_foreach (notes, i, note)
        print_text(STYLE_PLAIN, 2, "%s", json_string_value(note));
}

/* What none of the results measures. */
static void print_common_gaps(const json_t *results)
{
    json_auto_t *gaps = json_copy(json_object_get(json_array_get(results, 0), "unmeasured"));
    json_t *result, *estimate;
    const char *metric;
    size_t i;

    json_array_foreach (results, i, result) {
        json_object_foreach (json_object_get(result, "metrics"), metric, estimate)
            json_object_del(gaps, metric);
    }
    report_print_unmeasured(gaps, 0);
}

static void print_benchmark(const json_t *benchmark, const json_t *by_benchmark)
{
    const char *name = json_text_at(benchmark, "name");
    const json_t *results = json_object_get(by_benchmark, name);

    if (json_array_size(results) == 0)
        return;
    print_title(name, results);
    print_leaderboards(results);
    print_accounting(results);
    print_trend(json_object_get(benchmark, "trend"));
    putchar('\n');
}

static void print_standings(const json_t *index)
{
    const json_t *benchmarks = json_object_get(index, "benchmarks");
    const json_t *overall = json_object_get(index, "overall");
    json_auto_t *by_benchmark = json_group_by(json_object_get(index, "results"), "benchmark");

    for (size_t i = 0; i < json_array_size(benchmarks); i++)
        print_benchmark(json_array_get(benchmarks, i), by_benchmark);
    if (json_array_size(benchmarks) > 1 && json_array_size(overall) > 0) {
        print_title("Overall", overall);
        print_leaderboards(overall);
        print_trend(json_object_get(index, "trend"));
        putchar('\n');
    }
}

void report_print(const json_t *index, bool in_detail)
{
    const json_t *results = json_object_get(index, "results");
    size_t count = json_array_size(results);

    if (count == 0) {
        print_text(STYLE_PLAIN, 0, "%s",
                   json_object_get(index, "filters")
                       ? "No run passes the filters."
                       : "There are no runs yet; 'relix ingest' stores some.");
        return;
    }
    if (count > 1)
        print_standings(index);
    if (count > 1 && !in_detail) {
        print_common_gaps(results);
        print_text(STYLE_PLAIN, 0, "In brackets: 95%% intervals. --details prints every metric.");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "\n" : "", stdout);
        report_print_result(json_array_get(results, i));
    }
}
