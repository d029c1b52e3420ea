#include "daemon/publish/data/csv.h"

#include <csv.h>
#include <string.h>

#include "metrics/catalog.h"

/* A spreadsheet runs a cell that starts like a formula, even if quoted; an apostrophe stops it. */
static void append_text(GString *out, const char *text)
{
    char first = text[strspn(text, " ")];
    g_autofree char *guarded =
        g_strconcat(first && strchr("=+-@\t\r\n", first) ? "'" : "", text, NULL);
    size_t start = out->len, size = csv_write(NULL, 0, guarded, strlen(guarded));
    g_string_set_size(out, start + size);
    csv_write(out->str + start, size, guarded, strlen(guarded));
}

static void append_list(GString *out, const json_t *list)
{
    g_autofree char *joined = json_join(list, " ");
    append_text(out, joined);
}

static void append_cell(GString *out, const json_t *value)
{
    char number[32];
    if (json_is_string(value))
        append_text(out, json_string_value(value));
    else if (json_array_size(value) > 0)
        append_list(out, value);
    else if (json_is_boolean(value))
        g_string_append(out, json_is_true(value) ? "true" : "false");
    else if (json_is_integer(value))
        g_string_append_len(out, number, sprintf(number, "%lld", json_integer_value(value)));
    else if (json_is_real(value))
        g_string_append_len(out, number, sprintf(number, "%.15g", json_real_value(value)));
    g_string_append_c(out, ',');
}

static void append_members(GString *out, const json_t *object, const char *const *keys)
{
    for (; *keys; keys++)
        append_cell(out, json_object_get(object, *keys));
}

#define APPEND(out, object, ...) \
    append_members(out, object, (const char *const[]){__VA_ARGS__, NULL})

static void end_row(GString *out)
{
    out->str[out->len - 1] = '\n';
}

/* A row for each estimate, between cells that all of them share. */
static void append_estimates(GString *out, const GString *head, const json_t *metrics,
                             const char *const *keys, const GString *tail)
{
    for (int m = 0; m < METRIC_COUNT; m++) {
        const json_t *estimate = json_object_get(metrics, metric_catalog[m].name);
        if (!json_is_object(estimate))
            continue;
        g_string_append(out, head->str);
        g_string_append_c(g_string_append(out, metric_catalog[m].name), ',');
        append_members(out, estimate, keys);
        end_row(g_string_append(out, tail->str));
    }
}

GString *csv_of_index(const json_t *index)
{
    static const char *const keys[] = {"value", "low", "high", "se", "tasks", NULL};
    GString *out = g_string_new("agent,benchmark,metric,value,low,high,se,tasks,rank,rank_low,"
                                "rank_high,rank_group,partial,simulated,adjustments\n");
    size_t i;
    json_t *result;
    json_array_foreach (json_object_get(index, "results"), i, result) {
        g_autoptr(GString) head = g_string_new(NULL);
        g_autoptr(GString) tail = g_string_new(NULL);
        APPEND(head, result, "agent", "benchmark");
        APPEND(tail, json_object_get(result, "rank"), "value", "low", "high", "group");
        APPEND(tail, result, "partial", "simulated", "adjustments");
        append_estimates(out, head, json_object_get(result, "metrics"), keys, tail);
    }
    return out;
}

GString *csv_of_history(const json_t *history, const json_t *results)
{
    static const char *const keys[] = {"value", "low", "high", NULL};
    GString *out = g_string_new("agent,benchmark,snapshot,at,metric,value,low,high,tasks,"
                                "simulated,adjustments\n");
    size_t r, p;
    json_t *result, *point;
    json_array_foreach (results, r, result) {
        json_array_foreach (json_object_get(history, json_text_at(result, "agent")), p, point) {
            g_autoptr(GString) head = g_string_new(NULL);
            g_autoptr(GString) tail = g_string_new(NULL);
            APPEND(head, result, "agent", "benchmark");
            APPEND(head, point, "snapshot", "at");
            APPEND(tail, point, "tasks");
            APPEND(tail, result, "simulated");
            APPEND(tail, point, "adjustments");
            append_estimates(out, head, json_object_get(point, "metrics"), keys, tail);
        }
    }
    return out;
}

GString *csv_of_tasks(const json_t *tasks, const json_t *result)
{
    /* clang-format off */
    static const char *const keys[] = {
        "task", "group", "runs", "successes", "errors", "excluded", "judged", "violating",
        "mean_score", "mean_confidence", "mean_cost_usd", "mean_seconds", "outcome_consistency",
        "trajectory_distribution", "trajectory_sequence", "resource_consistency", "fault_runs",
        "fault_successes", "environment_runs", "environment_successes", "prompt_runs",
        "prompt_successes", NULL};
    /* clang-format on */
    GString *out = g_string_new(NULL);
    for (const char *const *key = keys; *key; key++)
        g_string_append_printf(out, "%s,", *key);
    g_string_append(out, "simulated,adjustments\n");
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        append_members(out, json_array_get(tasks, i), keys);
        APPEND(out, result, "simulated", "adjustments");
        end_row(out);
    }
    return out;
}
