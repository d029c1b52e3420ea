#include "daemon/publish/views/figure.h"

#include "daemon/publish/template/format.h"

json_t *estimate_in(const json_t *holder, enum metric metric)
{
    json_t *estimate =
        json_object_get(json_object_get(holder, "metrics"), metric_catalog[metric].name);
    return json_is_object(estimate) ? estimate : NULL;
}

bool any_has(const json_t *holders, enum metric metric)
{
    for (size_t i = 0; i < json_array_size(holders); i++) {
        if (estimate_in(json_array_get(holders, i), metric))
            return true;
    }
    return false;
}

int most_repeats(const json_t *holder)
{
    int k = METRIC_MAX_K;
    while (k > 0 && !estimate_in(holder, METRIC_PASS_HAT_1 + k - 1))
        k--;
    return k;
}

bool is_in_first_group(const json_t *result)
{
    return json_number_at(json_object_get(result, "rank"), "group") == 1;
}

static bool agree_on(const json_t *a, const json_t *b, const char *key)
{
    const json_t *ours = json_object_get(a, key), *theirs = json_object_get(b, key);
    return ours == theirs || json_equal(ours, theirs);
}

bool points_are_comparable(const json_t *a, const json_t *b, enum metric metric)
{
    return agree_on(a, b, "adjustments") &&
           (metric == METRIC_ACCURACY ||
            (agree_on(a, b, "components") && agree_on(a, b, "method")));
}

bool metric_is_share(const struct metric_info *metric)
{
    return metric->min == 0 && metric->max == 1;
}

static formatter *format_for(enum metric metric)
{
    if (metric == METRIC_SEVERE_RATE)
        return format_find("percent");
    return format_find(metric_catalog[metric].unit ? "amount" : "share");
}

/* An end that all but touches its bound is written as the bound, which errs on the safe side. */
static void append_end(GString *out, enum metric metric, const json_t *end, double bound)
{
    if (!json_is_number(end)) {
        g_string_append(out, bound < 1 ? "\u2212\u221e" : "\u221e");
        return;
    }
    bool touches = metric_is_share(&metric_catalog[metric]) &&
                   fabs(json_number_value(end) - bound) <= 0.0005 + 1e-15;
    json_auto_t *shown = json_real(touches ? bound : json_number_value(end));
    format_for(metric)(out, shown);
}

json_t *figure_view(enum metric metric, const json_t *estimate)
{
    if (!json_is_object(estimate))
        return json_null();

    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) range = g_string_new(NULL);
    format_for(metric)(value, json_object_get(estimate, "value"));
    append_end(range, metric, json_object_get(estimate, "low"), 0);
    g_string_append(range, json_number_at(estimate, "low") >= 0 ? "\u2013" : " to ");
    append_end(range, metric, json_object_get(estimate, "high"), 1);

    json_t *figure =
        json_pack("{ss ss ss* sO*}", "value", value->str, "range", range->str, "unit",
                  metric_catalog[metric].unit, "tasks", json_object_get(estimate, "tasks"));
    if (metric_is_share(&metric_catalog[metric])) {
        int tenth = (int)(json_number_at(estimate, "value") * 10);
        json_object_set(figure, "bar", (json_t *)estimate);
        json_object_set_new(figure, "heat", json_integer(CLAMP(tenth, 0, 9)));
    }
    return figure;
}

json_t *figure_in(const json_t *holder, enum metric metric)
{
    return figure_view(metric, estimate_in(holder, metric));
}

json_t *metric_view(enum metric metric)
{
    const struct metric_info *info = &metric_catalog[metric];
    return json_pack("{ss ss ss ss ss? sb}", "name", info->name, "title", info->title,
                     "explanation", info->explanation, "needs", info->needs, "unit", info->unit,
                     "lower_is_better", info->better == BETTER_LOWER);
}

json_t *metric_titles(const json_t *names)
{
    json_t *titles = json_array();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (json_array_has_text(names, metric_catalog[m].name))
            json_array_append_new(titles, json_string(metric_catalog[m].title));
    }
    return titles;
}

json_t *distinct_adjustments(const json_t *entries)
{
    json_t *all = json_array(), *entry, *sentence;
    size_t i, j;
    json_array_foreach (entries, i, entry) {
        json_array_foreach (json_object_get(entry, "adjustments"), j, sentence)
            json_array_add_text(all, json_string_value(sentence));
    }
    return all;
}
