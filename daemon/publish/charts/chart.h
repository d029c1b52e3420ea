/* Lays out a chart for web/parts/chart.html. Places are percentages of the plot, so that the chart
 * fits any width while its text and marks keep their size. */
#ifndef PUBLISH_CHART_H
#define PUBLISH_CHART_H
#include <glib.h>

#include "daemon/publish/charts/axis.h"
#include "metrics/estimate.h"

/* A value with its interval. An end that is NAN is not drawn. */
struct quantity {
    double value, low, high;
};

/* All NAN when it is unmeasured. */
struct quantity quantity_of(const struct estimate *estimate);
struct quantity quantity_exact(double value);

struct point {
    struct quantity x, y;
    const char *hint;         /* shown on hover; may be NULL */
    const char *label, *mark; /* written beside it: the label if there is room, or else the mark */
};

enum series_parts {
    DRAW_MARKS = 1,
    DRAW_WHISKERS = 2,
    DRAW_LINE = 4,
    DRAW_BAND = 8,
};

struct series {
    const char *style; /* classes of web/styles/charts.css */
    const char *name;  /* for the legend; may be NULL */
    unsigned parts;
    bool square; /* marks, so that colour is never the only difference */
};

struct chart;

struct chart *chart_new(struct axis x, struct axis y);
/* Later points belong to this series. One without points is left out. Both copy their text. */
void chart_begin(struct chart *chart, struct series series);
/* Whether the point lies within both axes. */
bool chart_has_room(const struct chart *chart, double x, double y);
/* A point that lacks either value is skipped. */
void chart_add(struct chart *chart, struct point point);
/* Frees the chart, and returns its view; NULL when it has no point. */
json_t *chart_finish(struct chart *chart);
#endif
