#include "daemon/publish/views/slices.h"

#include <string.h>

#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

enum { MOST_TAGS = 6, MOST_VALUES = 8 };

struct tag_slice {
    char *name, *value;
    size_t tasks;
    struct metric_set components;
    bool partial;
    struct estimate reliability, accuracy;
};

static void clear_tag_slice(void *item)
{
    struct tag_slice *tag = item;
    g_free(tag->name);
    g_free(tag->value);
}

static struct estimate without_reason(struct estimate estimate)
{
    estimate.unmeasured = estimate.unmeasured ? "" : NULL;
    return estimate;
}

GArray *tag_slices_of(const struct result *result, const struct assessment *breakdown)
{
    GArray *tags = g_array_new(FALSE, FALSE, sizeof(struct tag_slice));

    g_array_set_clear_func(tags, clear_tag_slice);
    for (size_t i = 0; i < breakdown->slice_count; i++) {
        const struct slice *slice = &breakdown->slices[i];
        if (slice->kind != SLICE_TAG)
            continue;
        struct tag_slice tag = {
            .name = g_strdup(slice->name),
            .value = g_strdup(slice->value),
            .tasks = slice->tasks,
            .components = slice->components,
            .partial =
                result->partial || !metric_set_equal(&slice->components, &result->components),
            .reliability = without_reason(slice->metrics[METRIC_RELIABILITY]),
            .accuracy = without_reason(slice->metrics[METRIC_ACCURACY]),
        };
        g_array_append_val(tags, tag);
    }
    return tags;
}

json_t *slices_of_tags(const GArray *tags)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < tags->len; i++) {
        const struct tag_slice *tag = &g_array_index(tags, struct tag_slice, i);
        json_array_append_new(
            rows, json_pack("{ss ss sI sb so so}", "name", tag->name, "value", tag->value, "tasks",
                            (json_int_t)tag->tasks, "partial", tag->partial, "reliability",
                            figure_view(METRIC_RELIABILITY, &tag->reliability), "accuracy",
                            figure_view(METRIC_ACCURACY, &tag->accuracy)));
    }
    return rows;
}

static json_t *condition_row(const struct slice *slice)
{
    return json_pack("{ss sI sI sb so so so}", "name", slice->value, "tasks",
                     (json_int_t)slice->tasks, "runs", (json_int_t)slice->runs.total, "is_variant",
                     slice->kind == SLICE_VARIANT, "accuracy",
                     figure_in(slice->metrics, METRIC_ACCURACY), "predictability",
                     figure_in(slice->metrics, METRIC_PREDICTABILITY), "safety",
                     figure_in(slice->metrics, METRIC_SAFETY));
}

json_t *slices_of_conditions(const struct assessment *breakdown)
{
    json_t *rows = json_array();
    for (const char *const *name = condition_names; *name; name++) {
        for (size_t i = 0; i < breakdown->slice_count; i++) {
            const struct slice *slice = &breakdown->slices[i];
            if ((slice->kind == SLICE_CONDITION && strcmp(slice->value, *name) == 0) ||
                (slice->kind == SLICE_VARIANT && strcmp(slice->name, *name) == 0))
                json_array_append_new(rows, condition_row(slice));
        }
    }
    return rows;
}

/* One value of a tag, with each result's slice of it or NULL. */
struct column {
    const char *value;
    size_t tasks;
    const struct tag_slice *slices[];
};

static struct column *column_for(GPtrArray *columns, const char *value, size_t results)
{
    for (size_t c = 0; c < columns->len; c++) {
        struct column *column = columns->pdata[c];
        if (strcmp(column->value, value) == 0)
            return column;
    }
    struct column *column = g_malloc0(sizeof *column + results * sizeof(void *));
    column->value = value;
    g_ptr_array_add(columns, column);
    return column;
}

static GPtrArray *columns_of(const char *name, GArray *const *tags, size_t results)
{
    GPtrArray *columns = g_ptr_array_new_with_free_func(g_free);
    for (size_t r = 0; r < results; r++) {
        for (size_t i = 0; i < tags[r]->len; i++) {
            const struct tag_slice *tag = &g_array_index(tags[r], struct tag_slice, i);
            if (strcmp(tag->name, name) != 0)
                continue;
            struct column *column = column_for(columns, tag->value, results);
            column->tasks = MAX(column->tasks, tag->tasks);
            column->slices[r] = tag;
        }
    }
    return columns;
}

/* Keeps those with the most tasks, in the order they came. */
static void keep_largest(GPtrArray *columns)
{
    while (columns->len > MOST_VALUES) {
        struct column **listed = (struct column **)columns->pdata;
        guint smallest = MOST_VALUES;
        for (guint i = MOST_VALUES; i-- > 0;) {
            if (listed[i]->tasks < listed[smallest]->tasks)
                smallest = i;
        }
        g_ptr_array_remove_index(columns, smallest);
    }
}

static const struct estimate *estimate_of(const struct tag_slice *tag, enum metric metric)
{
    static const struct estimate none = {"", NAN};
    return !tag ? &none : metric == METRIC_RELIABILITY ? &tag->reliability : &tag->accuracy;
}

/* Only the first group takes part, and of it only those whose slice has the leader's components. */
static bool competes(const struct column *column, struct results results, size_t r)
{
    return result_is_in_first_group(&results.items[r]) && column->slices[r] && column->slices[0] &&
           metric_set_equal(&column->slices[r]->components, &column->slices[0]->components);
}

static double best_in(const struct column *column, struct results results, enum metric metric)
{
    double best = NAN;
    size_t rivals = 0;
    for (size_t r = 0; r < results.count; r++) {
        if (!competes(column, results, r))
            continue;
        best = fmax(best, estimate_of(column->slices[r], metric)->value);
        rivals++;
    }
    return rivals > 1 ? best : NAN;
}

/* Adds a cell to each row, for each column. Returns whether any holds a figure. */
static bool add_cells(json_t *rows, struct results results, const GPtrArray *columns,
                      enum metric metric)
{
    bool any = false;
    for (size_t c = 0; c < columns->len; c++) {
        const struct column *column = columns->pdata[c];
        double best = best_in(column, results, metric);
        for (size_t r = 0; r < results.count; r++) {
            const struct tag_slice *tag = column->slices[r];
            const struct estimate *estimate = estimate_of(tag, metric);
            json_array_append_new(
                json_array_at(json_array_get(rows, r), metric_catalog[metric].name),
                json_pack("{so sb sb}", "figure", figure_view(metric, estimate), "is_best",
                          competes(column, results, r) && estimate->value == best, "partial",
                          metric == METRIC_RELIABILITY && tag && tag->partial));
            any |= !estimate->unmeasured;
        }
    }
    return any;
}

static json_t *table_of(struct results results, const char *name, GPtrArray *columns)
{
    json_t *headings = json_array(), *rows = json_array();
    size_t values = columns->len;

    keep_largest(columns);
    for (size_t c = 0; c < columns->len; c++) {
        const struct column *column = columns->pdata[c];
        json_array_append_new(headings, json_pack("{ss sI}", "value", column->value, "tasks",
                                                  (json_int_t)column->tasks));
    }
    for (size_t r = 0; r < results.count; r++)
        json_array_append_new(rows, json_pack("{so}", "result", result_caption(&results.items[r])));
    bool has_index = add_cells(rows, results, columns, METRIC_RELIABILITY);
    add_cells(rows, results, columns, METRIC_ACCURACY);
    return json_pack("{ss so so sb sI sI}", "name", name, "columns", headings, "rows", rows,
                     "has_index", has_index, "width", (json_int_t)columns->len, "left_out",
                     (json_int_t)(values - columns->len));
}

json_t *slices_across(struct results results, GArray *const *tags)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *tables = json_array();

    for (size_t r = 0; r < results.count; r++) {
        for (size_t i = 0; i < tags[r]->len && json_array_size(tables) < MOST_TAGS; i++) {
            char *name = g_array_index(tags[r], struct tag_slice, i).name;
            if (!g_hash_table_add(seen, name))
                continue;
            g_autoptr(GPtrArray) columns = columns_of(name, tags, results.count);
            if (columns->len > 1)
                json_array_append_new(tables, table_of(results, name, columns));
        }
    }
    return tables;
}
