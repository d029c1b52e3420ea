#include "daemon/publish/views/scorecard.h"

#include <glib.h>

#include "daemon/publish/views/figure.h"

static json_t *row_of(const json_t *result, enum metric metric)
{
    bool partial = metric == METRIC_RELIABILITY && json_true_at(result, "partial");
    return json_pack("{so so sb sb}", "metric", metric_view(metric), "figure",
                     figure_in(result, metric), "partial", partial, "is_whole",
                     metric_catalog[metric].kind <= KIND_DIMENSION);
}

json_t *scorecard_measured(const json_t *result)
{
    json_t *topics = json_array();
    for (int t = 0; metric_topic_names[t]; t++) {
        json_auto_t *rows = json_array();
        for (int m = 0; m < METRIC_COUNT; m++) {
            if ((int)metric_catalog[m].topic == t && !metric_catalog[m].k && estimate_in(result, m))
                json_array_append_new(rows, row_of(result, m));
        }
        if (json_array_size(rows) > 0)
            json_array_append_new(
                topics, json_pack("{ss sO sO}", "name", metric_topic_names[t], "rows", rows,
                                  "is_led", json_object_get(json_array_get(rows, 0), "is_whole")));
    }
    return topics;
}

json_t *scorecard_repeats(const json_t *result)
{
    json_t *rows = json_array();
    for (int i = 0; i < most_repeats(result); i++)
        json_array_append_new(rows, json_pack("{si so so so}", "k", i + 1, "pass_hat",
                                              figure_in(result, METRIC_PASS_HAT_1 + i), "pass_at",
                                              figure_in(result, METRIC_PASS_AT_1 + i), "worst_at",
                                              figure_in(result, METRIC_WORST_AT_1 + i)));
    return rows;
}

/* Of pass^k and its kin, only the next k is worth naming. */
static bool is_worth_naming(const json_t *result, enum metric metric)
{
    return !metric_catalog[metric].k || (int)metric == METRIC_PASS_HAT_1 + most_repeats(result);
}

json_t *scorecard_unmeasured(const json_t *result)
{
    json_auto_t *by_need = json_object();
    json_t *groups = json_array();
    for (int m = 0; m < METRIC_COUNT; m++) {
        const struct metric_info *info = &metric_catalog[m];
        const char *reason = json_text_at(json_object_get(result, "unmeasured"), info->name);
        if (!reason || !is_worth_naming(result, m))
            continue;
        json_t *group = json_object_at(by_need, info->needs);
        if (json_object_size(group) == 0) {
            json_object_set_new(group, "needs", json_string(info->needs));
            json_array_append(groups, group);
        }
        json_array_append_new(json_array_at(group, "metrics"), json_string(info->title));
        json_array_add_text(json_array_at(group, "reasons"), reason);
    }
    return groups;
}
