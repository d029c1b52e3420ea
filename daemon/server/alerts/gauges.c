#include "daemon/server/alerts/gauges.h"

#include "daemon/server/server_stats.h"
#include "embedded.h"
#include "metrics/change/change.h"

enum gauge { FIGURE, FIGURE_LOW, FIGURE_HIGH, BUILD_FIGURE, BUILD_WORSE, GAUGE_COUNT };

static const struct {
    const char *name, *help;
} gauge_table[GAUGE_COUNT] = {
    [FIGURE] = {"relix_figure", "A metric of an agent on a benchmark, as published."},
    [FIGURE_LOW] = {"relix_figure_low", "The lower end of its 95% interval."},
    [FIGURE_HIGH] = {"relix_figure_high", "The upper end of its 95% interval."},
    [BUILD_FIGURE] = {"relix_latest_build_figure", "A metric of the agent's latest build alone."},
    [BUILD_WORSE] = {"relix_latest_build_worse",
                     "1 if that build is surely worse, or has a critical violation."},
};

struct labels {
    const char *benchmark, *agent;
    const char *metric; /* may be NULL */
};

static void append_label(GString *out, const char *start, const char *value)
{
    g_string_append(out, start);
    for (const char *c = value; *c; c++) {
        if (*c == '\\' || *c == '"' || *c == '\n')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c == '\n' ? 'n' : *c);
    }
    g_string_append_c(out, '"');
}

/* A gauge's lines must stand together, so each has a text of its own. */
static void add(GString **texts, enum gauge gauge, struct labels labels, double value)
{
    GString *out = texts[gauge];

    if (!isfinite(value))
        return;
    append_label(g_string_append(out, gauge_table[gauge].name), "{benchmark=\"", labels.benchmark);
    append_label(out, ",agent=\"", labels.agent);
    if (labels.metric)
        append_label(out, ",metric=\"", labels.metric);
    g_string_append_printf(out, "} %.15g\n", value);
}

/* All metrics would make hundreds of series for each result. */
static bool has_gauge(enum metric metric)
{
    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        if (watched_metrics[i] == metric)
            return true;
    }
    return metric_is_composite(metric);
}

static void add_result(GString **texts, const struct result *result)
{
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        struct labels labels = {result->benchmark, result->agent, metric_catalog[metric].name};
        if (!result_has(result, metric) || !has_gauge(metric))
            continue;
        add(texts, FIGURE, labels, result->metrics[metric].value);
        add(texts, FIGURE_LOW, labels, result->metrics[metric].low);
        add(texts, FIGURE_HIGH, labels, result->metrics[metric].high);
    }
}

static void add_builds(GString **texts, const PGresult *rows, GHashTable *benchmarks)
{
    for (int row = 0; row < PQntuples(rows); row++) {
        struct labels labels = {PQgetvalue(rows, row, 0), PQgetvalue(rows, row, 1),
                                PQgetisnull(rows, row, 2) ? NULL : PQgetvalue(rows, row, 2)};
        if (g_hash_table_contains(benchmarks, labels.benchmark))
            add(texts, labels.metric ? BUILD_FIGURE : BUILD_WORSE, labels,
                g_ascii_strtod(PQgetvalue(rows, row, 3), NULL));
    }
}

char *gauges_to_text(PGconn *db, const struct index *index, struct error *err)
{
    g_autoptr(PGresult) builds = db_query(db, sql_alerts_latest_builds, DB_NO_ARGS, err);
    g_autoptr(GHashTable) benchmarks = g_hash_table_new(g_str_hash, g_str_equal);
    GString *texts[GAUGE_COUNT];

    if (!builds)
        return NULL;
    for (size_t i = 0; i < GAUGE_COUNT; i++) {
        texts[i] = g_string_new(NULL);
        server_stats_append_heading(texts[i], gauge_table[i].name, "gauge", gauge_table[i].help);
    }
    for (size_t i = 0; i < index->benchmark_count; i++) {
        const struct benchmark *benchmark = &index->benchmarks[i];
        g_hash_table_add(benchmarks, (char *)benchmark->name);
        for (size_t j = 0; j < benchmark->results.count; j++)
            add_result(texts, &benchmark->results.items[j]);
    }
    add_builds(texts, builds, benchmarks);
    for (size_t i = 1; i < GAUGE_COUNT; i++) {
        g_string_append(texts[0], texts[i]->str);
        g_string_free(texts[i], TRUE);
    }
    return g_string_free(texts[0], FALSE);
}
