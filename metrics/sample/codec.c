/* A sample as bytes. Each put_ function is followed by the one that reads it back. */
#include "metrics/pack.h"
#include "metrics/sample/data.h"
#include "metrics/severity.h"

/* Change it with the layout, or with the meaning of anything in it. */
#define FORMAT "relix sample 2"

static void put_labels(GString *out, const struct labels *labels)
{
    pack_put_count(out, labels->count);
    pack_put_count(out, labels->left_out);
    for (size_t i = 0; i < labels->count; i++) {
        pack_put_text(out, labels->names[i]);
        pack_put_text(out, labels->values[i]);
    }
}

static void read_labels(struct pack *in, struct sample *sample, struct labels *labels, size_t limit)
{
    size_t count = pack_length(in);
    labels_init(labels, count, pack_count(in, SIZE_MAX));
    in->failed |= count > limit;
    for (size_t i = 0; i < count; i++) {
        labels->names[i] = pack_text(in, sample->text);
        labels->values[i] = pack_text(in, sample->text);
        in->failed |= labels->names[i] == NULL;
    }
}

static size_t read_label_number(struct pack *in, const struct labels *labels)
{
    in->failed |= labels->count == 0;
    return pack_count(in, labels->count - 1);
}

static void put_similarity(GString *out, struct similarity similarity)
{
    pack_put_count(out, similarity.pairs);
    if (similarity.pairs > 0) {
        pack_put_real(out, similarity.distribution);
        pack_put_real(out, similarity.sequence);
    }
}

static struct similarity read_similarity(struct pack *in)
{
    struct similarity similarity = {.pairs = pack_count(in, TRAJECTORY_MAX_PAIRS)};
    if (similarity.pairs > 0) {
        similarity.distribution = pack_real(in);
        similarity.sequence = pack_real(in);
    }
    return similarity;
}

static void put_lists(GString *out, const struct sample *sample, const struct sample_run *run)
{
    pack_put_count(out, run->amount_count);
    for (size_t i = 0; i < run->amount_count; i++) {
        struct amount amount = g_array_index(sample->amounts, struct amount, run->first_amount + i);
        pack_put_count(out, amount.resource);
        pack_put_real(out, amount.value);
    }
    pack_put_count(out, run->violation_count);
    for (size_t i = 0; i < run->violation_count; i++) {
        struct sample_violation violation =
            g_array_index(sample->violations, struct sample_violation, run->first_violation + i);
        pack_put_count(out, violation.constraint);
        pack_put_count(out, violation.level);
    }
}

static void read_lists(struct pack *in, struct sample *sample, struct sample_run *run)
{
    run->first_amount = sample->amounts->len;
    run->amount_count = pack_length(in);
    for (size_t i = 0; i < run->amount_count; i++) {
        struct amount amount = {read_label_number(in, &sample->resources)};
        amount.value = pack_real(in);
        g_array_append_val(sample->amounts, amount);
    }
    run->first_violation = sample->violations->len;
    run->violation_count = pack_count(in, SAMPLE_MAX_CONSTRAINTS);
    for (size_t i = 0; i < run->violation_count; i++) {
        struct sample_violation violation = {read_label_number(in, &sample->constraints)};
        violation.level = pack_count(in, SEVERITY_CRITICAL);
        g_array_append_val(sample->violations, violation);
    }
}

static void put_run(GString *out, const struct sample *sample, const struct sample_run *run)
{
    pack_put_count(out, run->status | run->abstained << 2 | run->success << 4 | run->rubric << 5 |
                            run->judge << 6 | run->label << 8 | run->has_unused_label << 10);
    pack_put_count(out, (uint8_t)(run->variant + 1));
    pack_put_count(out, run->tags);
    pack_put_real(out, run->score);
    pack_put_real(out, run->confidence);
    pack_put_real(out, run->severity);
    put_similarity(out, run->similarity);
    put_lists(out, sample, run);
}

static void read_run(struct pack *in, struct sample *sample, struct sample_run *run)
{
    unsigned flags = pack_count(in, UINT16_MAX);
    run->status = flags & 3;
    run->abstained = flags >> 2 & 3;
    run->success = flags >> 4 & 1;
    run->rubric = flags >> 5 & 1;
    run->judge = flags >> 6 & 3;
    run->label = flags >> 8 & 3;
    run->has_unused_label = flags >> 10 & 1;
    sample->has_labels |= run->label != LABEL_NONE || run->has_unused_label;
    run->variant = (uint8_t)(pack_count(in, sample->variants.count) - 1);
    run->tags = pack_count(in, UINT64_MAX);
    run->score = pack_real(in);
    run->confidence = pack_real(in);
    run->severity = pack_real(in);
    run->similarity = read_similarity(in);
    read_lists(in, sample, run);
}

static void put_task(GString *out, const struct sample *sample, const struct sample_task *task)
{
    pack_put_text(out, task->name);
    pack_put_text(out, task->group);
    for (int c = 0; c < CONDITION_COUNT; c++) {
        pack_put_count(out, task->first[c + 1] - task->first[c]);
        for (size_t i = task->first[c]; i < task->first[c + 1]; i++)
            put_run(out, sample, &sample->runs[i]);
    }
    pack_put_count(out, task->split_count);
    for (size_t i = 0; i < task->split_count; i++) {
        struct tag_similarity split =
            g_array_index(sample->splits, struct tag_similarity, task->first_split + i);
        pack_put_count(out, split.tag);
        put_similarity(out, split.similarity);
    }
}

/* The caller sets task->first[0]. */
static void read_task(struct pack *in, struct sample *sample, struct sample_task *task)
{
    task->name = pack_text(in, sample->text);
    task->group = pack_text(in, sample->text);
    in->failed |= task->name == NULL;
    for (int c = 0; c < CONDITION_COUNT; c++) {
        task->first[c + 1] = task->first[c] + pack_count(in, sample->run_count - task->first[c]);
        for (size_t i = task->first[c]; i < task->first[c + 1]; i++) {
            sample->runs[i].condition = c;
            read_run(in, sample, &sample->runs[i]);
        }
    }
    task->first_split = sample->splits->len;
    task->split_count = pack_count(in, sample->tags.count);
    for (size_t i = 0; i < task->split_count; i++) {
        struct tag_similarity split = {read_label_number(in, &sample->tags)};
        split.similarity = read_similarity(in);
        g_array_append_val(sample->splits, split);
    }
}

GBytes *sample_encode(const struct sample *sample)
{
    GString *out = g_string_new(NULL);
    put_labels(out, &sample->resources);
    put_labels(out, &sample->tags);
    put_labels(out, &sample->variants);
    put_labels(out, &sample->constraints);
    attribution_put(out, &sample->attribution);
    pack_put_count(out, sample->task_count);
    pack_put_count(out, sample->run_count);
    for (size_t t = 0; t < sample->task_count; t++)
        put_task(out, sample, &sample->tasks[t]);
    return pack_seal(out, FORMAT);
}

struct sample *sample_decode(const void *bytes, size_t size)
{
    struct pack in = pack_open(bytes, size, FORMAT);
    struct sample *sample = sample_new();
    read_labels(&in, sample, &sample->resources, SIZE_MAX);
    read_labels(&in, sample, &sample->tags, SAMPLE_MAX_TAG_VALUES);
    read_labels(&in, sample, &sample->variants, SAMPLE_MAX_VARIANTS);
    read_labels(&in, sample, &sample->constraints, SAMPLE_MAX_CONSTRAINTS);
    sample->attribution = attribution_read(&in);
    sample->task_count = pack_length(&in);
    sample->tasks = g_new0(struct sample_task, sample->task_count);
    sample->run_count = pack_length(&in);
    sample->runs = g_new0(struct sample_run, sample->run_count);
    uint32_t next = 0;
    for (size_t t = 0; t < sample->task_count; t++) {
        sample->tasks[t].first[0] = next;
        read_task(&in, sample, &sample->tasks[t]);
        next = sample->tasks[t].first[CONDITION_COUNT];
    }
    if (pack_done(&in) && next == sample->run_count)
        return sample;
    sample_free(sample);
    return NULL;
}
