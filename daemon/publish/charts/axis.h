/* One axis of a chart: its range and its ticks. */
#ifndef PUBLISH_AXIS_H
#define PUBLISH_AXIS_H
#include "daemon/base/json.h"

enum scale { SCALE_LINEAR, SCALE_LOG, SCALE_TIME };

struct axis {
    const char *label;
    enum scale scale;
    double min, max; /* times are in seconds since 1970 */
    double step;     /* between the ticks of a linear axis */
};

/* From 0 to 1. */
struct axis axis_of_shares(const char *label);
/* The tenths that hold these shares. At least three, so that noise never fills the axis. */
struct axis axis_of_shares_between(const char *label, double least, double most);
/* With 0 in the middle, and room for `reach` on either side. */
struct axis axis_of_differences(const char *label, double reach);
/* Logarithmic, for amounts above 0. */
struct axis axis_of_amounts(const char *label, double least, double most);
struct axis axis_of_times(const char *label, double first, double last);

/* From 0 to 100 along the axis; what lies beyond is put at its end. */
double axis_place(const struct axis *axis, double value);

/* A new {value, low, high}, each from 0 to 1 along the axis, for web/parts/bar.html. */
json_t *axis_bar(const struct axis *axis, double value, double low, double high);
/* The texts at a linear axis's ends and middle, for web/parts/scale.html. */
json_t *axis_scale(const struct axis *axis);

/* A new {label, cut, logarithmic, ticks: [{at, text}]}; `cut` is set when shares start above 0. */
json_t *axis_describe(const struct axis *axis);

/* Seconds since 1970 of a time, a date, a month (2025-01) or a year; otherwise NAN. */
double axis_time_of(const char *text);
#endif
