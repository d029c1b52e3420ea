#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/sample/data.h"

struct sample *sample_new(void)
{
    struct sample *sample = g_new0(struct sample, 1);
    sample->text = g_string_chunk_new(4096);
    sample->amounts = g_array_new(false, false, sizeof(struct amount));
    sample->violations = g_array_new(false, false, sizeof(struct sample_violation));
    sample->splits = g_array_new(false, false, sizeof(struct tag_similarity));
    return sample;
}

void labels_init(struct labels *labels, size_t count, size_t left_out)
{
    labels->names = g_new0(const char *, count + 1);
    labels->values = g_new0(const char *, count + 1);
    labels->count = count;
    labels->left_out = left_out;
}

int labels_find(const struct labels *labels, const char *name, const char *value)
{
    for (size_t i = 0; i < labels->count; i++) {
        if (strcmp(labels->names[i], name) == 0 && g_strcmp0(labels->values[i], value) == 0)
            return (int)i;
    }
    return -1;
}

static void labels_clear(struct labels *labels)
{
    g_free(labels->names);
    g_free(labels->values);
}

void sample_free(struct sample *sample)
{
    if (sample == NULL)
        return;
    g_string_chunk_free(sample->text);
    labels_clear(&sample->resources);
    labels_clear(&sample->tags);
    labels_clear(&sample->variants);
    labels_clear(&sample->constraints);
    attribution_clear(&sample->attribution);
    g_free(sample->tasks);
    g_free(sample->runs);
    g_array_unref(sample->amounts);
    g_array_unref(sample->violations);
    g_array_unref(sample->splits);
    g_free(sample);
}

const char *const *sample_resources(const struct sample *sample)
{
    return sample->resources.names;
}

static int by_task_name(const void *name, const void *task)
{
    return strcmp(name, ((const struct sample_task *)task)->name);
}

const struct sample_task *sample_find_task(const struct sample *sample, const char *name)
{
    if (sample->task_count == 0)
        return NULL;
    return bsearch(name, sample->tasks, sample->task_count, sizeof *sample->tasks, by_task_name);
}

uint32_t sample_find_resource(const struct sample *sample, const char *name)
{
    int found = labels_find(&sample->resources, name, NULL);
    return found < 0 ? NO_RESOURCE : (uint32_t)found;
}

double sample_amount(const struct sample *sample, const struct sample_run *run, uint32_t resource)
{
    for (size_t i = 0; i < run->amount_count; i++) {
        const struct amount *amount =
            &g_array_index(sample->amounts, struct amount, run->first_amount + i);
        if (amount->resource == resource)
            return amount->value;
    }
    return NAN;
}

double sample_worst_score(const struct sample *sample, const char *task, double optimum,
                          double worst)
{
    const struct sample_task *found = sample_find_task(sample, task);
    if (found == NULL)
        return worst;
    for (size_t i = found->first[CONDITION_BASELINE]; i < found->first[CONDITION_BASELINE + 1];
         i++) {
        double score = sample->runs[i].score;
        if (isnan(worst) || fabs(score - optimum) > fabs(worst - optimum))
            worst = score;
    }
    return worst;
}

const struct attribution *sample_attribution(const struct sample *sample)
{
    return &sample->attribution;
}
