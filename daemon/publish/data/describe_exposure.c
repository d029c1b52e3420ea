#include "daemon/publish/data/describe_exposure.h"

#include "daemon/publish/data/describe.h"
#include "metrics/exposure/by_context.h"

/* Takes over the members. */
static json_t *estimate_with(const struct estimate *estimate, json_t *members)
{
    json_t *described = describe_estimate(estimate);
    json_object_update_new(described, members);
    return described;
}

static json_t *describe_period(const struct period *period)
{
    return estimate_with(&period->accuracy, json_pack("{sI, sI}", "runs", (json_int_t)period->runs,
                                                      "successes", (json_int_t)period->successes));
}

static json_t *describe_periods(const struct periods *periods)
{
    return json_pack("{ss*, so, so, so}", "level", periods->level, "before",
                     describe_period(&periods->before), "after", describe_period(&periods->after),
                     "difference", describe_estimate(&periods->difference));
}

json_t *describe_exposure(const struct exposure *exposure)
{
    const struct date_exposure *dates = &exposure->by_date;
    const char *reading = context_reading_names[context_read(&exposure->by_context)];
    json_t *described = describe_periods(&dates->all), *levels = json_array();
    g_autoptr(Arena) arena = arena_new();

    for (size_t i = 0; i < dates->level_count; i++)
        json_array_append_new(levels, describe_periods(&dates->levels[i]));
    json_object_update_new(
        described,
        json_pack("{ss?, sI, so, so, sb, so, so}", "cutoff", dates->cutoff, "undated_tasks",
                  (json_int_t)dates->undated_tasks, "within_tag",
                  estimate_with(&dates->within_tag,
                                json_pack("{ss, so}", "tag", dates->tag, "levels", levels)),
                  "against_controls",
                  estimate_with(&dates->against_controls,
                                json_pack("{so}", "agents", json_texts(dates->controls))),
                  "suggested_by_date", exposure_is_suggested_by_date(exposure), "codec",
                  estimate_with(&exposure->by_context, json_pack("{ss, ss?}", "reading", reading,
                                                                 "model", exposure->model)),
                  "notes", json_texts(exposure_notes(exposure, arena))));
    return described;
}
