#include "daemon/publish/charts/axis.h"

#include <glib.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MONTH = 30 * DAY };

struct axis axis_of_shares(const char *label)
{
    return (struct axis){label, SCALE_LINEAR, 0, 1, 0.2};
}

struct axis axis_of_shares_between(const char *label, double least, double most)
{
    int low = (int)floor(fmax(least, 0) * 10), high = (int)ceil(fmin(most, 1) * 10);
    while (high - low < 3) {
        if (low > 0 && (high == 10 || least * 10 - low < high - most * 10))
            low--;
        else
            high++;
    }
    if (high - low > 6)
        return axis_of_shares(label);
    return (struct axis){label, SCALE_LINEAR, low / 10.0, high / 10.0, 0.1};
}

struct axis axis_of_differences(const char *label, double reach)
{
    double end = reach <= 0.1 ? 0.1 : reach <= 0.2 ? 0.2 : reach <= 0.5 ? 0.5 : 1;
    return (struct axis){label, SCALE_LINEAR, -end, end, end};
}

struct axis axis_of_amounts(const char *label, double least, double most)
{
    double margin = fmax(1.2, sqrt(6 * least / most)); /* leaves room for two ticks */
    return (struct axis){label, SCALE_LOG, fmax(least / margin, 1e-30), fmin(most * margin, 1e30)};
}

struct axis axis_of_times(const char *label, double first, double last)
{
    double margin = fmax((last - first) * 0.04, 1);
    return (struct axis){label, SCALE_TIME, first - margin, last + margin};
}

double axis_place(const struct axis *axis, double value)
{
    value = fmin(fmax(value, axis->min), axis->max);
    if (axis->scale == SCALE_LOG)
        return 100 * log(value / axis->min) / log(axis->max / axis->min);
    return 100 * (value - axis->min) / (axis->max - axis->min);
}

/* Takes over the text. */
static void add_tick(json_t *ticks, const struct axis *axis, double value, json_t *text)
{
    json_array_append_new(ticks, json_pack("{sf so}", "at", axis_place(axis, value), "text", text));
}

static json_t *linear_text(const struct axis *axis, double value)
{
    const char *sign = value < 0 ? "\u2212" : value > 0 && axis->min < 0 ? "+" : "";
    return json_sprintf("%s%g", sign, fabs(value));
}

json_t *axis_scale(const struct axis *axis)
{
    return json_pack("[o o o]", linear_text(axis, axis->min),
                     linear_text(axis, (axis->min + axis->max) / 2), linear_text(axis, axis->max));
}

json_t *axis_bar(const struct axis *axis, double value, double low, double high)
{
    return json_pack("{sf sf sf}", "value", axis_place(axis, value) / 100, "low",
                     isnan(low) ? 0 : axis_place(axis, low) / 100, "high",
                     isnan(high) ? 1 : axis_place(axis, high) / 100);
}

static void add_linear_ticks(json_t *ticks, const struct axis *axis)
{
    for (long i = 0; i <= lround((axis->max - axis->min) / axis->step); i++) {
        double value = axis->min + (double)i * axis->step;
        add_tick(ticks, axis, value, linear_text(axis, value));
    }
}

static void add_log_ticks(json_t *ticks, const struct axis *axis)
{
    static const double leads[] = {1, 2, 5};
    double decades = log10(axis->max / axis->min);
    size_t per_decade = decades <= 2 ? G_N_ELEMENTS(leads) : 1;
    int stride = (int)ceil(decades / 5);
    for (int power = (int)floor(log10(axis->min)); power <= log10(axis->max); power += stride) {
        for (size_t i = 0; i < per_decade; i++) {
            double value = leads[i] * pow(10, power);
            if (value >= axis->min && value <= axis->max)
                add_tick(ticks, axis, value, json_sprintf("%.*f", MAX(-power, 0), value));
        }
    }
}

static void add_time_tick(json_t *ticks, const struct axis *axis, GDateTime *time,
                          const char *layout)
{
    double seconds = time ? (double)g_date_time_to_unix(time) : NAN;
    if (!(seconds >= axis->min && seconds <= axis->max))
        return;
    g_autofree char *text = g_date_time_format(time, layout);
    add_tick(ticks, axis, seconds, json_string(text));
}

static void add_month_ticks(json_t *ticks, const struct axis *axis, double least_step)
{
    int months = (int)ceil(least_step / MONTH);
    months = months <= 3 ? months : months <= 6 ? 6 : (months + 11) / 12 * 12;
    g_autoptr(GDateTime) first = g_date_time_new_from_unix_utc((gint64)axis->min);
    int start = first ? g_date_time_get_year(first) : 1;
    for (int month = 0; month <= 12 + 5 * months; month += months) {
        g_autoptr(GDateTime) time =
            g_date_time_new_utc(start + month / 12, month % 12 + 1, 1, 0, 0, 0);
        add_time_tick(ticks, axis, time, months < 12 ? "%Y-%m" : "%Y");
    }
}

static void add_time_ticks(json_t *ticks, const struct axis *axis)
{
    static const int steps[] = {1,       2,          5,          15,          30,
                                MINUTE,  2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE,
                                HOUR,    3 * HOUR,   6 * HOUR,   12 * HOUR,   DAY,
                                2 * DAY, 4 * DAY,    7 * DAY,    14 * DAY};
    double least_step = (axis->max - axis->min) / 4;
    size_t s = 0;
    while (s < G_N_ELEMENTS(steps) && steps[s] < least_step)
        s++;
    if (s == G_N_ELEMENTS(steps)) {
        add_month_ticks(ticks, axis, least_step);
        return;
    }
    const char *layout = steps[s] < MINUTE ? "%T" : steps[s] < DAY ? "%R" : "%F";
    for (gint64 t = (gint64)ceil(axis->min / steps[s]) * steps[s]; t <= axis->max; t += steps[s]) {
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(t);
        add_time_tick(ticks, axis, time, t % DAY == 0 ? "%F" : layout);
    }
}

json_t *axis_describe(const struct axis *axis)
{
    json_t *ticks = json_array();
    if (axis->scale == SCALE_LINEAR)
        add_linear_ticks(ticks, axis);
    else if (axis->scale == SCALE_LOG)
        add_log_ticks(ticks, axis);
    else
        add_time_ticks(ticks, axis);
    bool is_cut = axis->scale == SCALE_LINEAR && axis->min > 0 && axis->max <= 1;
    return json_pack("{ss sf sb so}", "label", axis->label, "cut", is_cut ? axis->min : 0,
                     "logarithmic", axis->scale == SCALE_LOG, "ticks", ticks);
}

double axis_time_of(const char *text)
{
    static const char start_of_year[] = "0000-01-01T00:00:00Z";
    if (!text || strlen(text) < strlen("2025"))
        return NAN;
    size_t given = strlen(text);
    g_autofree char *whole =
        g_strconcat(text, given <= strlen("2025-01-31") ? start_of_year + given : "", NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, NULL);
    return time ? (double)g_date_time_to_unix(time) + g_date_time_get_microsecond(time) / 1e6 : NAN;
}
