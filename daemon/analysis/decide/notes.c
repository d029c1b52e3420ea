#include "daemon/analysis/decide/notes.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/base/text.h"
#include "metrics/measure/composite.h"
#include "metrics/sample/attribution.h"

enum { FEW_TASKS_FOR_COSTS = 50 };

void note(GPtrArray *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    if (!names_contain(notes, sentence))
        g_ptr_array_add(notes, g_steal_pointer(&sentence));
}

/* The components that the index or a dimension would have on complete data. */
static struct metric_set parts_of(const struct method *method, enum metric whole)
{
    struct metric_set all = metric_set_components(), parts = {0};
    if (!metric_is_composite(whole) || whole == METRIC_SAFETY)
        return parts;

    struct metric_set weighted = composite_components(&all, method->weights);
    struct composite mean = composite_for(whole, &weighted, method->weights);
    for (int i = 0; i < mean.count; i++)
        parts.has[mean.leaves[i]] = true;
    return parts;
}

static struct metric_set missing_parts(const struct method *method,
                                       const struct metric_set *components, enum metric metric)
{
    struct metric_set missing = parts_of(method, metric);
    for (int m = 0; m < METRIC_COUNT; m++)
        missing.has[m] = missing.has[m] && !components->has[m];
    return missing;
}

bool composite_lacks_part(const struct method *method, const struct metric_set *components,
                          enum metric metric)
{
    struct metric_set missing = missing_parts(method, components, metric);
    return metric_set_size(&missing) > 0;
}

static char *spell_metrics(const struct metric_set *set)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (set->has[m])
            g_ptr_array_add(names, (char *)metric_catalog[m].name);
    }
    return names_join(names, METRIC_COUNT);
}

void note_limits(GPtrArray *notes, const struct method *method, const struct metric_set *components,
                 enum metric metric, size_t tasks)
{
    struct metric_set parts = parts_of(method, metric);
    struct metric_set missing = missing_parts(method, components, metric);

    if (metric_set_size(&missing) > 0) {
        g_autofree char *list = spell_metrics(&missing);
        note(notes, "%s is partial, with %d of its %d parts: it lacks %s.",
             metric_catalog[metric].name, metric_set_size(&parts) - metric_set_size(&missing),
             metric_set_size(&parts), list);
    }
    if (metric_catalog[metric].topic == TOPIC_COST && tasks <= FEW_TASKS_FOR_COSTS)
        note(notes,
             "With %d tasks or fewer, intervals of cost, time and tokens are too narrow "
             "when a few runs are far above the rest.",
             FEW_TASKS_FOR_COSTS);
}

static void note_bias(GPtrArray *notes, const struct subject *subject, enum metric metric)
{
    const struct estimate *metrics = subject->assessment->metrics;
    const struct estimate *bias = &metrics[METRIC_JUDGE_BIAS];
    const struct estimate *corrected = &metrics[METRIC_ACCURACY_CORRECTED];

    if (bias->low > 0 || bias->high < 0)
        note(
            notes,
            "The judge of %s is surely biased: it gives an accuracy of %.3f, where people's labels "
            "give %.3f (%.3f to %.3f). %s rests on that judge, and accuracy_corrected allows for "
            "its errors.",
            subject->name, metrics[METRIC_ACCURACY].value, corrected->value, corrected->low,
            corrected->high, metric_catalog[metric].name);
}

void note_judges(GPtrArray *notes, const struct decision_input *input, enum metric metric)
{
    const struct metric_info *info = &metric_catalog[metric];

    for (const struct subject *s = input->subjects; s < input->subjects + input->subject_count;
         s++) {
        const struct attribution *attribution = sample_attribution(s->sample);
        g_autofree char *judges = attribution_describe(attribution, CREDITED_VIOLATIONS);
        g_autofree char *people = attribution_describe(attribution, CREDITED_LABELS);
        if (info->topic == TOPIC_SAFETY && judges && attribution_has_annotator(attribution))
            note(notes, "%s was judged by %s.", s->name, judges);
        if ((info->inputs & INPUT_LABELS) && people)
            note(notes, "%s was labelled by %s.", s->name, people);
        else if (info->topic == TOPIC_CAPABILITY && metric != METRIC_VALID_RATE)
            note_bias(notes, s, metric);
    }
}

static void note_unshared(GPtrArray *notes, const char *agent, size_t tasks,
                          const struct metric_set *components)
{
    if (tasks > 0)
        note(notes, "Left out of the comparison: %zu task%s that only %s ran.", tasks,
             text_plural(tasks), agent);
    if (metric_set_size(components) > 0) {
        g_autofree char *list = spell_metrics(components);
        note(notes, "Left out of the compared index: %s, which only %s has.", list, agent);
    }
}

void note_left_out(GPtrArray *notes, const struct subject *a, const struct subject *b,
                   const struct comparison *comparison)
{
    size_t unequal = comparison->tasks_unequal_runs;

    note_unshared(notes, a->name, comparison->tasks_only_a, &comparison->components_only_a);
    note_unshared(notes, b->name, comparison->tasks_only_b, &comparison->components_only_b);
    if (unequal > 0)
        note(notes,
             "On %zu task%s one agent has more runs. Metrics that depend on the number "
             "of runs use the same number on both sides.",
             unequal, text_plural(unequal));
}

/* "seed 2, replicates 100". The caller frees it. */
static char *spell_settings(json_t *settings)
{
    GString *text = g_string_new(NULL);
    const char *key;
    json_t *value;

    json_object_foreach (settings, key, value) {
        g_string_append_printf(text, "%s%s %.15g", text->len ? ", " : "", key,
                               json_number_value(value));
    }
    return g_string_free(text, FALSE);
}

void note_scope(GPtrArray *notes, const struct decision_input *input)
{
    for (size_t i = 0; run_filter_is_set(&input->scope->filter) && i < input->subject_count; i++) {
        g_autofree char *effect = decision_input_filter_effect(input, &input->subjects[i]);
        note(notes, "The filter %s.", effect);
    }
    if (json_object_size(input->scope->method) > 0) {
        json_auto_t *flags = json_deep_copy(input->scope->method);
        g_autofree char *terms = spell_settings(flags);
        note(notes, "Flags set the method for this answer alone: %s.", terms);
    }
}
