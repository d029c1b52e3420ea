#include "daemon/publish/views/badge.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

/* A badge travels alone, so it carries every caveat that the card would. */
static GString *label_of(const struct index *index, const struct result *result)
{
    const struct {
        const char *word;
        bool applies;
    } caveats[] = {
        {"simulated", result->simulated},
        {"partial", result->partial},
        {"unranked", !result_is_ranked(result)},
        {"adjusted", result->adjustments[0] != NULL},
        {"incomplete", index->rejected_records > 0},
        {"filtered", run_filter_is_set(&index->filter)},
    };
    GString *label = g_string_new("reliability");
    for (size_t i = 0; i < G_N_ELEMENTS(caveats); i++) {
        if (caveats[i].applies)
            g_string_append_printf(label, " \u00b7 %s", caveats[i].word);
    }
    return label;
}

/* Without a rank the index can mislead: an agent that always fails is perfectly consistent.
 * The reason's first clause is shown, and the badge's title has the rest. */
static char *text_of(const struct result *result)
{
    if (!result_has(result, METRIC_RELIABILITY))
        return g_strdup("not measured");
    if (!result_is_ranked(result))
        return g_strndup(result->rank.unranked, strcspn(result->rank.unranked, ":"));
    struct figure_text figure =
        figure_text(METRIC_RELIABILITY, &result->metrics[METRIC_RELIABILITY]);
    return g_strdup_printf("%s (%s)", figure.value.text, figure.range);
}

json_t *badge_of(const struct index *index, const struct result *result)
{
    enum { LABEL_LETTER = 55, FIGURE_LETTER = 62, PADDING = 7 }; /* letters in tenths of a pixel */
    g_autoptr(GString) label = label_of(index, result);
    g_autofree char *text = text_of(result);
    int left = (int)text_width(label->str) * LABEL_LETTER / 10;
    int right = (int)text_width(text) * FIGURE_LETTER / 10;
    return json_pack("{so sb si si s{ss si si} s{ss si si}}", "result", result_caption(result),
                     "has_figure", result_is_ranked(result), "width", left + right + 4 * PADDING,
                     "split", left + 2 * PADDING, "label", "text", label->str, "x", PADDING,
                     "length", left, "figure", "text", text, "x", left + 3 * PADDING, "length",
                     right);
}
