#include "daemon/publish/pages/pages.h"

#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

/* pass^k and its kin are each explained once, and every k has an anchor there. */
static json_t *glossary_entry(enum metric metric)
{
    enum { EXAMPLE_K = 5 };
    const struct metric_info *info = &metric_catalog[metric];
    enum metric shown = info->k ? metric_with_k(metric, EXAMPLE_K) : metric;
    json_t *entry = metric_view(shown);
    for (int k = 1; info->k && k <= METRIC_MAX_K; k++) {
        if (k != EXAMPLE_K)
            json_array_append_new(json_array_at(entry, "kin"),
                                  json_string(metric_catalog[metric_with_k(metric, k)].name));
    }
    json_object_set_new(entry, "in_index", json_boolean(metric_set_components().has[metric]));
    json_object_set_new(entry, "which", json_pack("{sb}", metric_catalog[shown].name, true));
    return entry;
}

static json_t *glossary(void)
{
    json_t *topics = json_array();
    for (int t = 0; metric_topic_names[t]; t++) {
        json_t *entries = json_array();
        for (int m = 0; m < METRIC_COUNT; m++) {
            if ((int)metric_catalog[m].topic == t && metric_catalog[m].k <= 1)
                json_array_append_new(entries, glossary_entry(m));
        }
        json_array_append_new(
            topics, json_pack("{ss so}", "name", metric_topic_names[t], "metrics", entries));
    }
    return topics;
}

bool pages_write_method(const struct renderer *renderer, struct error *err)
{
    json_t *view = json_pack("{ss so so}", "title", "Method", "topics", glossary(), "benchmarks",
                             benchmark_captions(renderer->index));
    return render_page(renderer, "method.html", view, err, "method.html");
}
