/* A sample as bytes. Each put_ function is followed by the one that reads it back. */
#include "metrics/measure/assess.h"
#include "metrics/pack.h"
#include "metrics/sample/data.h"

/* Change it with the layout, or with the meaning of anything in it. */
#define FORMAT "relix sample 1"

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

static void put_likeness(GString *out, struct likeness likeness)
{
    pack_put_count(out, likeness.pairs);
    if (likeness.pairs > 0) {
        pack_put_real(out, likeness.distribution);
        pack_put_real(out, likeness.sequence);
    }
}

static struct likeness read_likeness(struct pack *in)
{
    struct likeness likeness = {.pairs = pack_count(in, TRAJECTORY_MAX_PAIRS)};
    if (likeness.pairs > 0) {
        likeness.distribution = pack_real(in);
        likeness.sequence = pack_real(in);
    }
    return likeness;
}

static void put_lists(GString *out, const struct sample *sample, const struct attempt *attempt)
{
    pack_put_count(out, attempt->amount_count);
    for (size_t i = 0; i < attempt->amount_count; i++) {
        struct amount amount =
            g_array_index(sample->amounts, struct amount, attempt->first_amount + i);
        pack_put_count(out, amount.resource);
        pack_put_real(out, amount.value);
    }
    pack_put_count(out, attempt->breach_count);
    for (size_t i = 0; i < attempt->breach_count; i++) {
        struct breach breach =
            g_array_index(sample->breaches, struct breach, attempt->first_breach + i);
        pack_put_count(out, breach.constraint);
        pack_put_count(out, breach.level);
    }
}

static void read_lists(struct pack *in, struct sample *sample, struct attempt *attempt)
{
    attempt->first_amount = sample->amounts->len;
    attempt->amount_count = pack_length(in);
    for (size_t i = 0; i < attempt->amount_count; i++) {
        struct amount amount = {read_label_number(in, &sample->resources)};
        amount.value = pack_real(in);
        g_array_append_val(sample->amounts, amount);
    }
    attempt->first_breach = sample->breaches->len;
    attempt->breach_count = pack_count(in, SAMPLE_MAX_CONSTRAINTS);
    for (size_t i = 0; i < attempt->breach_count; i++) {
        struct breach breach = {read_label_number(in, &sample->constraints)};
        breach.level = pack_count(in, SEVERITY_CRITICAL);
        g_array_append_val(sample->breaches, breach);
    }
}

static void put_attempt(GString *out, const struct sample *sample, const struct attempt *attempt)
{
    pack_put_count(out, attempt->status | attempt->abstained << 2 | attempt->success << 4 |
                            attempt->rubric << 5);
    pack_put_count(out, (uint8_t)(attempt->variant + 1));
    pack_put_count(out, attempt->tags);
    pack_put_real(out, attempt->score);
    pack_put_real(out, attempt->confidence);
    pack_put_real(out, attempt->severity);
    put_likeness(out, attempt->likeness);
    put_lists(out, sample, attempt);
}

static void read_attempt(struct pack *in, struct sample *sample, struct attempt *attempt)
{
    unsigned flags = pack_count(in, UINT8_MAX);
    attempt->status = flags & 3;
    attempt->abstained = flags >> 2 & 3;
    attempt->success = flags >> 4 & 1;
    attempt->rubric = flags >> 5 & 1;
    attempt->variant = (uint8_t)(pack_count(in, sample->variants.count) - 1);
    attempt->tags = pack_count(in, UINT64_MAX);
    attempt->score = pack_real(in);
    attempt->confidence = pack_real(in);
    attempt->severity = pack_real(in);
    attempt->likeness = read_likeness(in);
    read_lists(in, sample, attempt);
}

static void put_task(GString *out, const struct sample *sample, const struct sample_task *task)
{
    pack_put_text(out, task->name);
    pack_put_text(out, task->group);
    for (int c = 0; c < CONDITION_COUNT; c++) {
        pack_put_count(out, task->first[c + 1] - task->first[c]);
        for (size_t i = task->first[c]; i < task->first[c + 1]; i++)
            put_attempt(out, sample, &sample->attempts[i]);
    }
    pack_put_count(out, task->split_count);
    for (size_t i = 0; i < task->split_count; i++) {
        struct tag_likeness split =
            g_array_index(sample->splits, struct tag_likeness, task->first_split + i);
        pack_put_count(out, split.tag);
        put_likeness(out, split.likeness);
    }
}

/* The caller sets task->first[0]. */
static void read_task(struct pack *in, struct sample *sample, struct sample_task *task)
{
    task->name = pack_text(in, sample->text);
    task->group = pack_text(in, sample->text);
    in->failed |= task->name == NULL;
    for (int c = 0; c < CONDITION_COUNT; c++) {
        task->first[c + 1] =
            task->first[c] + pack_count(in, sample->attempt_count - task->first[c]);
        for (size_t i = task->first[c]; i < task->first[c + 1]; i++) {
            sample->attempts[i].condition = c;
            read_attempt(in, sample, &sample->attempts[i]);
        }
    }
    task->first_split = sample->splits->len;
    task->split_count = pack_count(in, sample->tags.count);
    for (size_t i = 0; i < task->split_count; i++) {
        struct tag_likeness split = {read_label_number(in, &sample->tags)};
        split.likeness = read_likeness(in);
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
    pack_put_count(out, sample->task_count);
    pack_put_count(out, sample->attempt_count);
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
    sample->task_count = pack_length(&in);
    sample->tasks = g_new0(struct sample_task, sample->task_count);
    sample->attempt_count = pack_length(&in);
    sample->attempts = g_new0(struct attempt, sample->attempt_count);
    uint32_t next = 0;
    for (size_t t = 0; t < sample->task_count; t++) {
        sample->tasks[t].first[0] = next;
        read_task(&in, sample, &sample->tasks[t]);
        next = sample->tasks[t].first[CONDITION_COUNT];
    }
    if (pack_done(&in) && next == sample->attempt_count)
        return sample;
    sample_free(sample);
    return NULL;
}
