#include "daemon/publish/views/figure.h"

#include <string.h>

bool metric_is_share(const struct metric_info *metric)
{
    return metric->min == 0 && metric->max == 1;
}

struct number_text value_text(enum metric metric, double value)
{
    if (metric == METRIC_SEVERE_RATE)
        return number_percent(value, NUMBER_TYPESET);
    return (metric_catalog[metric].unit ? number_amount : number_share)(value, NUMBER_TYPESET);
}

/* An end that all but touches its bound is written as the bound, which errs on the safe side. */
static struct number_text end_text(enum metric metric, double end, double bound)
{
    if (!isfinite(end))
        return bound < 1 ? (struct number_text){"\u2212\u221e"} : (struct number_text){"\u221e"};
    bool touches = metric_is_share(&metric_catalog[metric]) && fabs(end - bound) <= 0.0005 + 1e-15;
    return value_text(metric, touches ? bound : end);
}

struct figure_text figure_text(enum metric metric, const struct estimate *estimate)
{
    struct figure_text figure = {value_text(metric, estimate->value)};
    g_strlcpy(figure.range, end_text(metric, estimate->low, 0).text, sizeof figure.range);
    g_strlcat(figure.range, estimate->low >= 0 ? "\u2013" : " to ", sizeof figure.range);
    g_strlcat(figure.range, end_text(metric, estimate->high, 1).text, sizeof figure.range);
    return figure;
}

static struct number_text change_text(enum metric metric, double change)
{
    unsigned style = NUMBER_TYPESET | NUMBER_SIGNED;
    if (!isfinite(change))
        return change < 0 ? (struct number_text){"\u2212\u221e"} : (struct number_text){"+\u221e"};
    if (metric == METRIC_SEVERE_RATE)
        return number_percent(change, style);
    return (metric_catalog[metric].unit ? number_amount : number_change)(change, style);
}

struct figure_text figure_text_of_change(enum metric metric, const struct estimate *change)
{
    struct figure_text figure = {change_text(metric, change->value)};
    g_strlcpy(figure.range, change_text(metric, fmax(change->low, -INFINITY)).text,
              sizeof figure.range);
    g_strlcat(figure.range, " to ", sizeof figure.range);
    g_strlcat(figure.range, change_text(metric, change->high).text, sizeof figure.range);
    return figure;
}

json_t *figure_view(enum metric metric, const struct estimate *estimate)
{
    if (estimate->unmeasured)
        return json_null();

    struct figure_text text = figure_text(metric, estimate);
    json_t *figure =
        json_pack("{ss ss ss* sI}", "value", text.value.text, "range", text.range, "unit",
                  metric_catalog[metric].unit, "tasks", (json_int_t)estimate->tasks);
    if (metric_is_share(&metric_catalog[metric])) {
        int tenth = (int)(estimate->value * 10);
        json_object_set_new(figure, "bar",
                            json_pack("{sf sf sf}", "value", estimate->value, "low", estimate->low,
                                      "high", estimate->high));
        json_object_set_new(figure, "heat", json_integer(CLAMP(tenth, 0, 9)));
    }
    return figure;
}

json_t *figure_in(const struct estimate metrics[METRIC_COUNT], enum metric metric)
{
    return figure_view(metric, &metrics[metric]);
}

json_t *metric_view(enum metric metric)
{
    const struct metric_info *info = &metric_catalog[metric];
    return json_pack("{ss ss ss ss ss? sb}", "name", info->name, "title", info->title,
                     "explanation", info->explanation, "needs", info->needs, "unit", info->unit,
                     "lower_is_better", info->better == BETTER_LOWER);
}

static void add_piece(json_t *pieces, const char *text, size_t length, const char *metric)
{
    json_array_append_new(pieces, json_pack("{ss% ss*}", "text", text, length, "metric", metric));
}

json_t *linked_titles(const struct metric_set *set)
{
    json_t *pieces = json_array();
    for (int m = 0; m < METRIC_COUNT; m++) {
        const struct metric_info *info = &metric_catalog[m];
        if (set->has[m] && json_array_size(pieces) > 0)
            add_piece(pieces, ", ", strlen(", "), NULL);
        if (set->has[m])
            add_piece(pieces, info->title, strlen(info->title), info->name);
    }
    return pieces;
}

json_t *linked_text(const char *text)
{
    json_t *pieces = json_array();
    const char *rest = text ?: "", *word = rest;
    while (*word) {
        size_t length = strcspn(word, " ,.");
        g_autofree char *name = g_strndup(word, length);
        enum metric metric;
        if (metric_find(name, &metric)) {
            add_piece(pieces, rest, (size_t)(word - rest), NULL);
            add_piece(pieces, word, length, name);
            rest = word + length;
        }
        word += MAX(length, 1);
    }
    if (*rest)
        add_piece(pieces, rest, strlen(rest), NULL);
    return pieces;
}

json_t *linked_sentence(const char *phrase)
{
    if (!phrase || !*phrase)
        return json_array();
    g_autofree char *sentence = g_strconcat(phrase, ".", NULL);
    size_t length = strcspn(phrase, " ");
    if (!memchr(phrase, '_', length)) /* else it starts with a metric's name */
        *sentence = g_ascii_toupper(*sentence);
    return linked_text(sentence);
}
