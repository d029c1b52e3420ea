#include "daemon/publish/charts/chart.h"

#include "daemon/publish/charts/labels.h"

enum { MANY_MARKS = 60 }; /* past which they are drawn lighter */

/* A point in percentages, from the top left. */
struct placed {
    struct quantity x, y;
};

struct chart {
    struct axis x, y;
    json_t *series, *legend;
    struct labels *labels;
    size_t mark_count;
    unsigned parts; /* of the open series, as are the rest */
    bool is_named;
    json_t *open, *marks;
    GArray *points;
};

struct quantity quantity_of(const struct estimate *estimate)
{
    if (estimate->unmeasured)
        return quantity_exact(NAN);
    return (struct quantity){estimate->value, isfinite(estimate->low) ? estimate->low : NAN,
                             isfinite(estimate->high) ? estimate->high : NAN};
}

struct quantity quantity_exact(double value)
{
    return (struct quantity){value, NAN, NAN};
}

struct chart *chart_new(struct axis x, struct axis y)
{
    struct chart *chart = g_new(struct chart, 1);
    *chart = (struct chart){.x = x,
                            .y = y,
                            .series = json_array(),
                            .legend = json_array(),
                            .labels = labels_new(),
                            .points = g_array_new(FALSE, FALSE, sizeof(struct placed))};
    return chart;
}

/* Paths are drawn on a grid of 1,000 by 1,000, which is stretched over the plot. */
static void path_to(GString *path, char verb, double x, double y)
{
    g_string_append_printf(path, "%c%ld %ld", verb, lround(x * 10), lround(y * 10));
}

static void draw_whiskers(GString *path, const struct placed *points, size_t count)
{
    for (const struct placed *p = points; p < points + count; p++) {
        if (p->x.low != p->x.high) {
            path_to(path, 'M', p->x.low, p->y.value);
            path_to(path, 'L', p->x.high, p->y.value);
        }
        if (p->y.low != p->y.high) {
            path_to(path, 'M', p->x.value, p->y.low);
            path_to(path, 'L', p->x.value, p->y.high);
        }
    }
}

static void draw_line(GString *path, const struct placed *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        path_to(path, i ? 'L' : 'M', points[i].x.value, points[i].y.value);
}

static void draw_band(GString *path, const struct placed *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        path_to(path, i ? 'L' : 'M', points[i].x.value, points[i].y.high);
    for (size_t i = count; i-- > 0;)
        path_to(path, 'L', points[i].x.value, points[i].y.low);
}

static void end_series(struct chart *chart)
{
    static const struct {
        enum series_parts part;
        const char *key;
        void (*draw)(GString *, const struct placed *, size_t);
    } paths[] = {{DRAW_BAND, "band", draw_band},
                 {DRAW_WHISKERS, "whiskers", draw_whiskers},
                 {DRAW_LINE, "line", draw_line}};

    json_auto_t *series = g_steal_pointer(&chart->open);
    if (chart->points->len == 0)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GString) path = g_string_new(NULL);
        if (chart->parts & paths[i].part)
            paths[i].draw(path, &g_array_index(chart->points, struct placed, 0),
                          chart->points->len);
        json_object_set_new(series, paths[i].key, json_string(path->str));
    }
    json_array_append(chart->series, series);
    if (chart->is_named)
        json_array_append(chart->legend, series);
    g_array_set_size(chart->points, 0);
}

void chart_begin(struct chart *chart, struct series series)
{
    end_series(chart);
    chart->parts = series.parts;
    chart->is_named = series.name != NULL;
    chart->marks = json_array();
    chart->open = json_pack("{ss ss? sb so}", "style", series.style, "name", series.name, "square",
                            series.square, "marks", chart->marks);
}

static struct quantity place(const struct axis *axis, struct quantity quantity, bool downward)
{
    double origin = downward ? 100 : 0, sign = downward ? -1 : 1;
    return (struct quantity){
        origin + sign * axis_place(axis, quantity.value),
        origin + sign * axis_place(axis, isnan(quantity.low) ? quantity.value : quantity.low),
        origin + sign * axis_place(axis, isnan(quantity.high) ? quantity.value : quantity.high)};
}

bool chart_has_room(const struct chart *chart, double x, double y)
{
    return x >= chart->x.min && x <= chart->x.max && y >= chart->y.min && y <= chart->y.max;
}

void chart_add(struct chart *chart, struct point point)
{
    if (isnan(point.x.value) || isnan(point.y.value))
        return;
    struct placed placed = {place(&chart->x, point.x, false), place(&chart->y, point.y, true)};
    g_array_append_val(chart->points, placed);
    if (!(chart->parts & DRAW_MARKS))
        return;
    json_array_append_new(chart->marks, json_pack("{sf sf ss?}", "x", placed.x.value, "y",
                                                  placed.y.value, "hint", point.hint));
    chart->mark_count++;
    labels_add(chart->labels, placed.x.value, placed.y.value, point.label, point.mark);
}

static json_t *describe_downward(const struct axis *axis)
{
    json_t *view = axis_describe(axis), *tick;
    size_t i;
    json_array_foreach (json_object_get(view, "ticks"), i, tick)
        json_object_set_new(tick, "at", json_real(100 - json_number_at(tick, "at")));
    return view;
}

json_t *chart_finish(struct chart *chart)
{
    end_series(chart);
    json_t *view = NULL;
    if (json_array_size(chart->series) > 0)
        view = json_pack("{sb so so sO sO so so}", "is_dense", chart->mark_count > MANY_MARKS, "x",
                         axis_describe(&chart->x), "y", describe_downward(&chart->y), "series",
                         chart->series, "legend", chart->legend, "narrow",
                         labels_place(chart->labels, PLOT_NARROW), "wide",
                         labels_place(chart->labels, PLOT_WIDE));
    labels_free(chart->labels);
    g_array_unref(chart->points);
    json_decref(chart->series);
    json_decref(chart->legend);
    g_free(chart);
    return view;
}
