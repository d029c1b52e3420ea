#include "daemon/publish/data/csv.h"

#include "daemon/base/csv_cell.h"
#include "daemon/base/texts.h"
#include "daemon/publish/data/task_columns.h"

/* Each put_ function writes a cell and its comma. */

static void put_word(GString *out, const char *word)
{
    g_string_append_c(g_string_append(out, word), ',');
}

static void put_bool(GString *out, bool value)
{
    put_word(out, value ? "true" : "false");
}

static void put_number(GString *out, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    put_word(out, isfinite(number) ? g_ascii_formatd(text, sizeof text, "%.15g", number) : "");
}

static void put_estimate(GString *out, enum metric metric, const struct estimate *estimate)
{
    put_word(out, metric_catalog[metric].name);
    put_number(out, estimate->value);
    put_number(out, estimate->low);
    put_number(out, estimate->high);
}

static void put_caveats(GString *out, bool simulated, const char *const *adjustments)
{
    g_autofree char *joined = texts_join(adjustments, " ");
    put_bool(out, simulated);
    csv_put_text(out, *joined ? joined : NULL);
}

static void end_row(GString *out)
{
    out->str[out->len - 1] = '\n';
}

static void put_result_rows(GString *out, const struct result *result)
{
    const struct rank *rank = &result->rank;
    const struct run_counts *runs = &result->runs;
    const size_t ranks[] = {rank->value, rank->low, rank->high, rank->group + 1};
    const size_t counts[] = {runs->total, runs->graded, runs->error, runs->excluded, runs->pending};
    g_autofree char *benchmarks = texts_join(result->benchmarks, "; ");
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) tail = g_string_new(NULL);

    csv_put_text(head, result->agent);
    csv_put_text(head, result->benchmark ?: benchmarks);
    for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
        put_number(tail, result_is_ranked(result) ? (double)ranks[i] : NAN);
    put_bool(tail, result->partial);
    put_caveats(tail, result->simulated, result->adjustments);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        put_number(tail, (double)counts[i]);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!result_has(result, m))
            continue;
        put_estimate(g_string_append(out, head->str), m, &result->metrics[m]);
        put_number(out, result->metrics[m].se);
        put_number(out, (double)result->metrics[m].tasks);
        end_row(g_string_append(out, tail->str));
    }
}

#define RESULT_COLUMNS                                                                     \
    "metric,value,low,high,se,tasks,rank,rank_low,rank_high,rank_group,partial,simulated," \
    "adjustments,runs,graded_runs,error_runs,excluded_runs,pending_runs\n"

GString *csv_of_overall(const struct index *index)
{
    GString *out = g_string_new("agent,benchmarks," RESULT_COLUMNS);
    for (size_t i = 0; i < index->overall.results.count; i++)
        put_result_rows(out, &index->overall.results.items[i]);
    return out;
}

GString *csv_of_index(const struct index *index)
{
    GString *out = g_string_new("agent,benchmark," RESULT_COLUMNS);
    for (size_t b = 0; b < index->benchmark_count; b++) {
        for (size_t i = 0; i < index->benchmarks[b].results.count; i++)
            put_result_rows(out, &index->benchmarks[b].results.items[i]);
    }
    return out;
}

static void put_point_rows(GString *out, const struct result *result,
                           const struct history_point *point)
{
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) tail = g_string_new(NULL);

    csv_put_text(head, result->agent);
    csv_put_text(head, result->benchmark);
    put_number(head, (double)point->snapshot);
    csv_put_text(head, point->at);
    put_number(tail, (double)point->tasks);
    put_caveats(tail, result->simulated, point->adjustments);
    put_bool(tail, point->withdrawn);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (point->metrics[m].unmeasured)
            continue;
        put_estimate(g_string_append(out, head->str), m, &point->metrics[m]);
        end_row(g_string_append(out, tail->str));
    }
}

GString *csv_of_history(const struct history *history, struct results results)
{
    GString *out = g_string_new("agent,benchmark,snapshot,at,metric,value,low,high,tasks,"
                                "simulated,adjustments,withdrawn\n");
    for (size_t r = 0; r < results.count; r++) {
        struct result_history own = history_of_agent(history, results.items[r].agent);
        for (size_t i = 0; i < own.count; i++)
            put_point_rows(out, &results.items[r], &own.points[i]);
    }
    return out;
}

GString *csv_of_tasks(const struct result *result, const struct result_detail *detail)
{
    GString *out = g_string_new("task,group,");
    g_autoptr(GString) caveats = g_string_new(NULL);

    put_caveats(caveats, result->simulated, result->adjustments);
    for (const struct task_column *column = task_columns; column->name; column++)
        put_word(out, column->name);
    g_string_append(out, "simulated,adjustments,pending\n");
    for (size_t i = 0; i < detail->breakdown.task_stats_count; i++) {
        const struct task_stats *task = &detail->breakdown.task_stats[i];
        csv_put_text(out, task->name);
        csv_put_text(out, task->group);
        for (const struct task_column *column = task_columns; column->name; column++)
            put_number(out, task_column_value(column, task));
        put_number(g_string_append(out, caveats->str), (double)task->pending);
        end_row(out);
    }
    return out;
}
