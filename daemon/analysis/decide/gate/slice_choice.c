#include "daemon/analysis/decide/gate/slice_choice.h"

#include "daemon/analysis/decide/names.h"

static bool is_named(const struct slice *slice, const char *typed)
{
    g_autofree char *full = g_strconcat(slice->name, "=", slice->value, NULL);
    g_autofree char *short_form =
        g_strconcat(slice->kind == SLICE_VARIANT ? "variant=" : "", slice->value, NULL);

    return g_str_equal(typed, full) || (slice->kind != SLICE_TAG && g_str_equal(typed, short_form));
}

/* An agent whose runs are all at baseline has no slices by condition. */
static bool is_all_runs(const struct assessment *assessment, const char *typed)
{
    return assessment->runs.total == assessment->runs_by_condition[CONDITION_BASELINE].total &&
           (g_str_equal(typed, "condition=baseline") || g_str_equal(typed, "baseline"));
}

bool slice_choose(const struct assessment *assessment, const struct requirement *requirement,
                  struct slice_name *out, struct error *err)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    const char *typed = requirement->slice;
    const struct slice *found = NULL;

    for (size_t i = 0; i < assessment->slice_count; i++) {
        const struct slice *slice = &assessment->slices[i];
        g_ptr_array_add(known, g_strconcat(slice->name, "=", slice->value, NULL));
        if (!is_named(slice, typed))
            continue;
        if (found && found->kind == slice->kind)
            return error_set(err, ERR_USAGE, "'%s' could be %s=%s or %s=%s", typed, found->name,
                             found->value, slice->name, slice->value);
        found = found ?: slice;
    }
    if (!found && is_all_runs(assessment, typed)) {
        *out =
            (struct slice_name){SLICE_CONDITION, "condition", condition_names[CONDITION_BASELINE]};
        return true;
    }
    if (!found)
        return names_unknown("slice", typed, known, err);
    *out = (struct slice_name){found->kind, found->name, found->value};
    return found->reported.has[requirement->metric] ||
           error_set(err, ERR_USAGE,
                     "a %s has no %s, only accuracy and the metrics of predictability and safety",
                     slice_kind_names[found->kind], metric_catalog[requirement->metric].name);
}
