#include <stdlib.h>

#include "metrics/sample/builder.h"
#include "metrics/seed.h"

static void keep_labels(struct sample *sample, struct labels *labels, struct name_table *table,
                        size_t limit)
{
    g_autoptr(GPtrArray) kept = name_table_keep(table, limit);
    labels_init(labels, kept->len, name_table_size(table) - kept->len);
    for (size_t i = 0; i < kept->len; i++) {
        char *name = g_string_chunk_insert(sample->text, ((struct interned *)kept->pdata[i])->text);
        char *joiner = strchr(name, NAME_JOINER);
        labels->names[i] = name;
        if (joiner != NULL) {
            *joiner = '\0';
            labels->values[i] = joiner + 1;
        }
    }
}

static void keep_tasks(struct sample *sample, struct sample_builder *builder)
{
    g_autoptr(GPtrArray) names = name_table_keep(builder->tasks, SIZE_MAX);
    sample->task_count = names->len;
    sample->tasks = g_new0(struct sample_task, names->len);
    for (size_t t = 0; t < names->len; t++) {
        const struct interned *name = names->pdata[t];
        const struct interned *group = g_hash_table_lookup(builder->task_groups, name);
        sample->tasks[t].name = g_string_chunk_insert(sample->text, name->text);
        if (group != NULL)
            sample->tasks[t].group = g_string_chunk_insert_const(sample->text, group->text);
    }
}

static void take_random_labels(struct sample *sample, struct sample_builder *builder)
{
    struct label_candidate *candidates = (struct label_candidate *)builder->label_candidates->data;
    random_labels_choose(candidates, builder->label_candidates->len);
    for (size_t i = 0; i < builder->label_candidates->len; i++) {
        const struct labelling *labelling = &candidates[i].labelling;
        struct added_run *run = &g_array_index(builder->runs, struct added_run, candidates[i].run);
        run->judge = labelling->judge_passes ? LABEL_PASS : LABEL_FAIL;
        run->label = candidates[i].is_chosen ? labelling->label : LABEL_NONE;
        run->has_unused_label = run->label != labelling->label;
        sample->has_labels |= labelling->label != LABEL_NONE;
    }
}

/* Labels only break ties, so that they change no metric of the index. */
static int by_content(const void *left, const void *right)
{
    const struct added_run *a = *(struct added_run *const *)left;
    const struct added_run *b = *(struct added_run *const *)right;
    if (a->content != b->content)
        return a->content > b->content ? 1 : -1;
    return a->judge - b->judge ?: a->label - b->label ?: a->has_unused_label - b->has_unused_label;
}

/* Sorting by hash shuffles distinct runs. Equal ones are numbered first, or they would clump. */
static void shuffle(struct added_run **added, size_t count)
{
    qsort(added, count, sizeof *added, by_content);
    bool repeats = false;
    for (size_t i = 1, original = 0; i < count; i++) {
        if (added[i]->content != added[original]->content) {
            original = i;
            continue;
        }
        added[i]->content = seed_with_number(added[i]->content, i - original);
        repeats = true;
    }
    if (repeats)
        qsort(added, count, sizeof *added, by_content);
}

/* A counting sort by task and condition, which also sets each task's `first`. */
static struct added_run **order_runs(struct sample *sample, GArray *added)
{
    struct added_run *all = (struct added_run *)added->data;
    for (size_t i = 0; i < added->len; i++)
        sample->tasks[all[i].task->number].first[all[i].condition]++;
    uint32_t end = 0;
    for (size_t t = 0; t < sample->task_count; t++) {
        for (int c = 0; c <= CONDITION_COUNT; c++)
            end = sample->tasks[t].first[c] += end;
    }
    struct added_run **ordered = g_new(struct added_run *, added->len);
    for (size_t i = 0; i < added->len; i++)
        ordered[--sample->tasks[all[i].task->number].first[all[i].condition]] = &all[i];
    for (size_t t = 0; t < sample->task_count; t++) {
        const uint32_t *first = sample->tasks[t].first;
        for (int c = 0; c < CONDITION_COUNT; c++)
            shuffle(ordered + first[c], first[c + 1] - first[c]);
    }
    return ordered;
}

static void copy_lists(struct sample *sample, const struct sample_builder *builder,
                       const struct added_run *added, struct sample_run *run)
{
    for (size_t i = 0; i < added->amount_count; i++) {
        struct added_amount from =
            g_array_index(builder->amounts, struct added_amount, added->first_amount + i);
        struct amount amount = {from.resource->number, from.value};
        g_array_append_val(sample->amounts, amount);
    }
    for (size_t i = 0; i < added->violation_count; i++) {
        struct added_violation from =
            g_array_index(builder->violations, struct added_violation, added->first_violation + i);
        if (from.constraint->number == NAME_LEFT_OUT)
            continue;
        struct sample_violation violation = {from.constraint->number, from.level};
        g_array_append_val(sample->violations, violation);
        run->violation_count++;
    }
    for (size_t i = 0; i < added->tag_count; i++) {
        const struct interned *tag = builder->tag_names->pdata[added->first_tag + i];
        if (tag->number != NAME_LEFT_OUT)
            run->tags |= UINT64_C(1) << tag->number;
    }
}

static struct sample_run make_run(struct sample *sample, const struct sample_builder *builder,
                                  const struct added_run *added)
{
    struct sample_run run = {
        .score = added->score,
        .confidence = added->confidence,
        .severity = added->severity,
        .first_amount = sample->amounts->len,
        .amount_count = added->amount_count,
        .first_violation = sample->violations->len,
        .condition = added->condition,
        .status = added->status,
        .abstained = added->abstained,
        .variant = added->variant != NULL ? MIN(added->variant->number, NO_VARIANT) : NO_VARIANT,
        .success = added->success,
        .rubric = added->rubric,
        .judge = added->judge,
        .label = added->label,
        .has_unused_label = added->has_unused_label,
    };
    copy_lists(sample, builder, added, &run);
    return run;
}

/* One task's baseline runs. */
struct baseline {
    struct added_run *const *added;
    struct sample_run *runs;
    size_t count;
};

/* Compares the trajectories of the runs that have all of `tags`. The caller frees the result,
 * which has one entry for each such run and then zeros. */
static struct similarity *compare_runs(struct comparer *comparer, struct baseline runs,
                                       uint64_t tags)
{
    g_autofree struct trajectory *list = g_new(struct trajectory, runs.count);
    size_t listed = 0;
    for (size_t i = 0; i < runs.count; i++) {
        if (runs.added[i]->trajectory == NULL || (runs.runs[i].tags & tags) != tags)
            continue;
        size_t size;
        list[listed].actions = g_bytes_get_data(runs.added[i]->trajectory, &size);
        list[listed++].length = size / sizeof(uint32_t);
    }
    struct similarity *similarity = g_new0(struct similarity, runs.count);
    comparer_list(comparer, list, listed, similarity);
    return similarity;
}

static void compare_within_tag(struct sample *sample, struct comparer *comparer,
                               struct baseline runs, uint32_t tag)
{
    g_autofree struct similarity *similarity = compare_runs(comparer, runs, UINT64_C(1) << tag);
    struct tag_similarity split = {tag};
    for (size_t i = 0; i < runs.count; i++)
        similarity_add(&split.similarity, similarity[i]);
    g_array_append_val(sample->splits, split);
}

static void compare_task(struct sample *sample, struct comparer *comparer, struct baseline runs)
{
    g_autofree struct similarity *similarity = compare_runs(comparer, runs, 0);
    uint64_t on_some = 0, on_all = UINT64_MAX;
    for (size_t i = 0, listed = 0; i < runs.count; i++) {
        if (runs.added[i]->trajectory == NULL)
            continue;
        runs.runs[i].similarity = similarity[listed++];
        on_some |= runs.runs[i].tags;
        on_all &= runs.runs[i].tags;
    }
    for (uint32_t tag = 0; tag < sample->tags.count; tag++) {
        if ((on_some & ~on_all) >> tag & 1)
            compare_within_tag(sample, comparer, runs, tag);
    }
}

static void compare_tasks(struct sample *sample, struct added_run *const *ordered,
                          size_t alphabet_size)
{
    struct comparer *comparer = comparer_new(alphabet_size);
    for (size_t t = 0; t < sample->task_count; t++) {
        struct sample_task *task = &sample->tasks[t];
        size_t first = task->first[CONDITION_BASELINE], end = task->first[CONDITION_BASELINE + 1];
        task->first_split = sample->splits->len;
        compare_task(sample, comparer,
                     (struct baseline){ordered + first, sample->runs + first, end - first});
        task->split_count = sample->splits->len - task->first_split;
    }
    comparer_free(comparer);
}

struct sample *sample_builder_finish(struct sample_builder *builder)
{
    struct sample *sample = sample_new();
    keep_labels(sample, &sample->resources, builder->resources, SIZE_MAX);
    keep_labels(sample, &sample->tags, builder->tags, SAMPLE_MAX_TAG_VALUES);
    keep_labels(sample, &sample->variants, builder->variants, SAMPLE_MAX_VARIANTS);
    keep_labels(sample, &sample->constraints, builder->constraints, SAMPLE_MAX_CONSTRAINTS);
    keep_tasks(sample, builder);
    take_random_labels(sample, builder);
    sample->attribution = attribution_copy(&builder->attribution);

    g_autofree struct added_run **ordered = order_runs(sample, builder->runs);
    sample->run_count = builder->runs->len;
    sample->runs = g_new(struct sample_run, sample->run_count);
    for (size_t i = 0; i < sample->run_count; i++)
        sample->runs[i] = make_run(sample, builder, ordered[i]);
    compare_tasks(sample, ordered, name_table_size(builder->actions));
    sample_builder_free(builder);
    return sample;
}
