#include "daemon/analysis/figures/history.h"

#include <string.h>

#include "daemon/analysis/stored/layouts.h"

struct result_history history_of_agent(const struct history *history, const char *agent)
{
    for (size_t i = 0; i < history->count; i++) {
        if (strcmp(history->results[i].agent, agent) == 0)
            return history->results[i];
    }
    return (struct result_history){agent};
}

static bool methods_are_equal(const struct method *a, const struct method *b)
{
    g_autoptr(GBytes) ours = codec_encode(layout_method, a);
    g_autoptr(GBytes) theirs = codec_encode(layout_method, b);
    return g_bytes_equal(ours, theirs);
}

bool history_points_are_comparable(const struct history_point *a, const struct history_point *b,
                                   enum metric metric)
{
    return g_strv_equal(a->adjustments, b->adjustments) &&
           (metric == METRIC_ACCURACY || (metric_set_equal(&a->components, &b->components) &&
                                          methods_are_equal(&a->method, &b->method)));
}
