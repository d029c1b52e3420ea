#include <string.h>

#include "metrics/measure/breakdown.h"
#include "metrics/measure/measure.h"

const char *const slice_kind_names[] = {"condition", "variant", "tag", NULL};

struct slicer {
    const struct selection *whole;
    struct bootstrap *bootstrap;
    const struct assessment *assessment;
    GArray *slices;
};

static struct metric_set condition_metrics(void)
{
    struct metric_set set;
    for (int m = 0; m < METRIC_COUNT; m++)
        set.has[m] = metric_catalog[m].per_condition;
    return set;
}

/* The metrics in which a slice can differ from the whole result. */
static struct metric_set own_metrics(const struct slicer *slicer, const struct slice *slice,
                                     struct selection_filter filter)
{
    if (slice->kind == SLICE_TAG && slice->runs.total == slicer->assessment->runs.total)
        return (struct metric_set){0};
    if (slice->kind == SLICE_CONDITION && filter.condition == CONDITION_BASELINE)
        return (struct metric_set){.has[METRIC_SEVERE_RATE] = true};
    return slice->reported;
}

static void measure_slice(const struct slicer *slicer, const struct selection *selection,
                          struct slice *slice)
{
    struct metric_set own = own_metrics(slicer, slice, selection->filter);
    struct evaluation *evaluation =
        evaluation_new(selection, metric_set_size(&own) > 0 ? slicer->bootstrap : NULL, &own);
    measure_estimates(evaluation, &own, slice->metrics);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (slice->reported.has[m] && !own.has[m])
            slice->metrics[m] = slicer->assessment->metrics[m];
    }
    if (own.has[METRIC_RELIABILITY])
        slice->components = measure_components(evaluation);
    else if (slice->kind == SLICE_TAG)
        slice->components = slicer->assessment->components;
    evaluation_free(evaluation);
}

/* The slice of a variant's condition, if the two have the same runs. */
static const struct slice *equal_condition(const struct slicer *slicer, const struct slice *variant)
{
    for (size_t i = 0; variant->kind == SLICE_VARIANT && i < slicer->slices->len; i++) {
        const struct slice *other = &g_array_index(slicer->slices, struct slice, i);
        if (other->kind == SLICE_CONDITION && strcmp(other->value, variant->name) == 0)
            return other->runs.total == variant->runs.total ? other : NULL;
    }
    return NULL;
}

static void add_slice(struct slicer *slicer, struct slice_name name)
{
    struct slice slice = {name.kind, name.name, name.value};
    struct selection selection = selection_named(slicer->whole, &name);
    if (selection.count > 0) {
        slice.runs = selection.runs;
        slice.reported = slice.kind == SLICE_TAG ? metric_set_all() : condition_metrics();
        const struct slice *equal = equal_condition(slicer, &slice);
        if (equal != NULL)
            memcpy(slice.metrics, equal->metrics, sizeof slice.metrics);
        else
            measure_slice(slicer, &selection, &slice);
        slice.tasks = slice.metrics[METRIC_ACCURACY].tasks;
        g_array_append_val(slicer->slices, slice);
    }
    selection_release(&selection);
}

void breakdown_by_slice(const struct selection *whole, struct bootstrap *bootstrap,
                        struct assessment *out)
{
    struct slicer slicer = {whole, bootstrap, out, g_array_new(false, false, sizeof(struct slice))};
    const struct labels *variants = &whole->sample->variants, *tags = &whole->sample->tags;
    bool perturbed = out->runs_by_condition[CONDITION_BASELINE].total < out->runs.total;
    for (int c = 0; c < CONDITION_COUNT && perturbed; c++)
        add_slice(&slicer, (struct slice_name){SLICE_CONDITION, "condition", condition_names[c]});
    for (size_t v = 0; v < variants->count; v++)
        add_slice(&slicer,
                  (struct slice_name){SLICE_VARIANT, variants->names[v], variants->values[v]});
    for (size_t t = 0; t < tags->count; t++)
        add_slice(&slicer, (struct slice_name){SLICE_TAG, tags->names[t], tags->values[t]});
    out->slice_count = slicer.slices->len;
    out->slices = (struct slice *)g_array_free(slicer.slices, false);
    out->tag_values_left_out = tags->left_out;
    out->variants_left_out = variants->left_out;
}
