#include "daemon/publish/views/slices.h"

#include <glib.h>

#include "daemon/publish/views/figure.h"
#include "metrics/run.h"

enum { MOST_TAGS = 6, MOST_VALUES = 8 };

json_t *slices_of_tags(const json_t *result, const json_t *detail)
{
    json_t *rows = json_array(), *slice;
    size_t i;
    json_array_foreach (json_object_get(detail, "slices"), i, slice) {
        if (!json_says(slice, "kind", "tag"))
            continue;
        json_t *components = json_object_get(slice, "components");
        bool partial = json_true_at(result, "partial") ||
                       !json_equal(components, json_object_get(result, "components"));
        json_array_append_new(
            rows, json_pack("{sO sO sO sO? sb so so}", "name", json_object_get(slice, "name"),
                            "value", json_object_get(slice, "value"), "tasks",
                            json_object_get(slice, "tasks"), "components", components, "partial",
                            partial, "reliability", figure_in(slice, METRIC_RELIABILITY),
                            "accuracy", figure_in(slice, METRIC_ACCURACY)));
    }
    return rows;
}

static json_t *condition_row(json_t *slice)
{
    return json_pack(
        "{sO sb so so so}", "slice", slice, "is_variant", json_says(slice, "kind", "variant"),
        "accuracy", figure_in(slice, METRIC_ACCURACY), "predictability",
        figure_in(slice, METRIC_PREDICTABILITY), "safety", figure_in(slice, METRIC_SAFETY));
}

json_t *slices_of_conditions(const json_t *detail)
{
    json_t *rows = json_array(), *slice;
    size_t i;
    for (const char *const *name = condition_names; *name; name++) {
        json_array_foreach (json_object_get(detail, "slices"), i, slice) {
            if ((json_says(slice, "kind", "condition") && json_says(slice, "value", *name)) ||
                (json_says(slice, "kind", "variant") && json_says(slice, "name", *name)))
                json_array_append_new(rows, condition_row(slice));
        }
    }
    return rows;
}

/* {NAME: {VALUE: {value, tasks, by_agent: {AGENT: slice}}}} */
static json_t *gather(const json_t *results, const json_t *slices)
{
    json_t *tags = json_object(), *result, *slice;
    size_t r, s;
    json_array_foreach (results, r, result) {
        json_array_foreach (json_array_get(slices, r), s, slice) {
            json_t *column = json_object_at(json_object_at(tags, json_text_at(slice, "name")),
                                            json_text_at(slice, "value"));
            json_object_set(column, "value", json_object_get(slice, "value"));
            if (!(json_number_at(column, "tasks") >= json_number_at(slice, "tasks")))
                json_object_set(column, "tasks", json_object_get(slice, "tasks"));
            json_object_set(json_object_at(column, "by_agent"), json_text_at(result, "agent"),
                            slice);
        }
    }
    return tags;
}

/* Those with the most tasks, in the order they came. */
static json_t *largest_columns(json_t *values)
{
    json_t *columns = json_array(), *column;
    const char *value;
    json_object_foreach (values, value, column) {
        json_array_append(columns, column);
        if (json_array_size(columns) <= MOST_VALUES)
            continue;
        size_t smallest = MOST_VALUES;
        for (size_t i = MOST_VALUES; i-- > 0;) {
            if (json_number_at(json_array_get(columns, i), "tasks") <
                json_number_at(json_array_get(columns, smallest), "tasks"))
                smallest = i;
        }
        json_array_remove(columns, smallest);
    }
    return columns;
}

static json_t *slice_at(const json_t *column, const json_t *result)
{
    return json_object_get(json_object_get(column, "by_agent"), json_text_at(result, "agent"));
}

static double value_of(const json_t *slice, const char *metric)
{
    return json_number_at(json_object_get(json_object_get(slice, metric), "bar"), "value");
}

/* Only the first group takes part, and of it only those whose slice has the leader's components. */
static bool competes(const json_t *column, const json_t *results, const json_t *result)
{
    return is_in_first_group(result) &&
           json_equal(json_object_get(slice_at(column, result), "components"),
                      json_object_get(slice_at(column, json_array_get(results, 0)), "components"));
}

static double best_in(const json_t *column, const json_t *results, const char *metric)
{
    double best = NAN;
    size_t rivals = 0;
    for (size_t r = 0; r < json_array_size(results); r++) {
        const json_t *result = json_array_get(results, r);
        if (!competes(column, results, result))
            continue;
        best = fmax(best, value_of(slice_at(column, result), metric));
        rivals++;
    }
    return rivals > 1 ? best : NAN;
}

/* Adds a cell to each row, for each column. Returns whether any holds a figure. */
static bool add_cells(json_t *rows, const json_t *results, const json_t *columns,
                      enum metric metric)
{
    const char *name = metric_catalog[metric].name;
    bool any = false;
    size_t c, r;
    json_t *column, *result;
    json_array_foreach (columns, c, column) {
        double best = best_in(column, results, name);
        json_array_foreach (results, r, result) {
            json_t *slice = slice_at(column, result), *figure = json_object_get(slice, name);
            bool is_best = competes(column, results, result) && value_of(slice, name) == best;
            bool partial = metric == METRIC_RELIABILITY && json_true_at(slice, "partial");
            json_array_append_new(
                json_array_at(json_array_get(rows, r), name),
                json_pack("{sO? sb sb}", "figure", figure, "is_best", is_best, "partial", partial));
            any |= json_is_object(figure);
        }
    }
    return any;
}

static json_t *table_of(const json_t *results, const char *name, json_t *values)
{
    json_t *columns = largest_columns(values), *rows = json_array(), *result;
    size_t r;
    json_array_foreach (results, r, result)
        json_array_append_new(rows, json_pack("{sO}", "result", result));
    bool has_index = add_cells(rows, results, columns, METRIC_RELIABILITY);
    add_cells(rows, results, columns, METRIC_ACCURACY);
    size_t width = json_array_size(columns);
    return json_pack("{ss so so sb sI sI}", "name", name, "columns", columns, "rows", rows,
                     "has_index", has_index, "width", (json_int_t)width, "left_out",
                     (json_int_t)(json_object_size(values) - width));
}

json_t *slices_across(const json_t *results, const json_t *slices)
{
    json_auto_t *tags = gather(results, slices);
    json_t *tables = json_array(), *values;
    const char *name;
    json_object_foreach (tags, name, values) {
        if (json_object_size(values) > 1 && json_array_size(tables) < MOST_TAGS)
            json_array_append_new(tables, table_of(results, name, values));
    }
    return tables;
}
