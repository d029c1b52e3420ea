#include "metrics/sample/selection.h"

#include <string.h>

static struct selection selection_like(const struct selection *model)
{
    struct selection selection = *model;
    selection.tasks = g_new(struct selection_task, model->count);
    selection.count = 0;
    return selection;
}

struct selection selection_whole(const struct sample *sample, const struct method *method)
{
    struct selection selection = {sample, method, {SELECT_ANY, SELECT_ANY, SELECT_ANY}};
    selection.tasks = g_new(struct selection_task, sample->task_count);
    for (size_t t = 0; t < sample->task_count; t++) {
        const struct sample_task *task = &sample->tasks[t];
        selection.tasks[t] =
            (struct selection_task){task, task->group, NULL, SIZE_MAX, EVERY_CONDITION};
    }
    for (size_t i = 0; i < method->reference_count; i++) {
        const struct sample_task *task = sample_find_task(sample, method->references[i].task);
        if (task != NULL)
            selection.tasks[task - sample->tasks].reference = &method->references[i];
    }
    for (const char *const *name = method->excluded_tasks; name != NULL && *name != NULL; name++) {
        const struct sample_task *task = sample_find_task(sample, *name);
        if (task != NULL)
            selection.tasks[task - sample->tasks].task = NULL;
    }
    for (size_t t = 0; t < sample->task_count; t++) {
        if (selection.tasks[t].task != NULL)
            selection.tasks[selection.count++] = selection.tasks[t];
    }
    return selection;
}

static bool takes_any(const struct selection *selection, const struct sample_task *task)
{
    for (size_t i = task->first[0]; i < task->first[CONDITION_COUNT]; i++) {
        if (selection_takes(selection, &selection->sample->runs[i]))
            return true;
    }
    return false;
}

struct selection selection_slice(const struct selection *whole, struct selection_filter filter)
{
    struct selection slice = selection_like(whole);
    slice.filter = filter;
    for (size_t t = 0; t < whole->count; t++) {
        if (takes_any(&slice, whole->tasks[t].task))
            slice.tasks[slice.count++] = whole->tasks[t];
    }
    return slice;
}

void selection_release(struct selection *selection)
{
    g_clear_pointer(&selection->tasks, g_free);
    selection->count = 0;
}

struct outcomes selection_outcomes(const struct selection *selection, size_t task,
                                   enum condition condition)
{
    const uint32_t *first = selection->tasks[task].task->first;
    struct outcomes outcomes = {0};
    for (size_t i = first[condition]; i < first[condition + 1]; i++) {
        const struct sample_run *run = &selection->sample->runs[i];
        if (!selection_takes(selection, run))
            continue;
        outcomes.counted += run_status_is_measured(run->status);
        outcomes.successes += run->success;
        outcomes.errors += run->status == RUN_ERROR;
        outcomes.excluded += run->status == RUN_EXCLUDED;
        outcomes.pending += run->status == RUN_PENDING;
    }
    return outcomes;
}

struct run_counts selection_run_counts(const struct selection *selection, int condition)
{
    struct run_counts counts = {0};
    for (size_t t = 0; t < selection->count; t++) {
        for (int c = 0; c < CONDITION_COUNT; c++) {
            if (condition != SELECT_ANY && condition != c)
                continue;
            struct outcomes outcomes = selection_outcomes(selection, t, c);
            counts.total += outcomes.counted + outcomes.excluded + outcomes.pending;
            counts.graded += outcomes.counted - outcomes.errors;
            counts.error += outcomes.errors;
            counts.excluded += outcomes.excluded;
            counts.pending += outcomes.pending;
        }
    }
    return counts;
}

void selection_list_runs(const struct selection *selection, size_t task, int condition,
                         struct run_list *out)
{
    const uint32_t *first = selection->tasks[task].task->first;
    size_t start = first[condition == SELECT_ANY ? 0 : condition];
    size_t end = first[condition == SELECT_ANY ? CONDITION_COUNT : condition + 1];
    if (end - start > out->room) {
        out->room = end - start;
        out->at = g_renew(const struct sample_run *, out->at, out->room);
    }
    out->count = 0;
    for (size_t i = start; i < end; i++) {
        const struct sample_run *run = &selection->sample->runs[i];
        if (run_status_is_measured(run->status) && selection_takes(selection, run))
            out->at[out->count++] = run;
    }
}

/* What one side of a pair has of a task. */
struct presence {
    size_t runs;
    unsigned conditions;
};

static struct presence presence_of(const struct selection *selection, size_t task)
{
    struct presence presence = {0};
    for (int c = 0; c < CONDITION_COUNT; c++) {
        size_t runs = selection_outcomes(selection, task, c).counted;
        presence.conditions |= (unsigned)(runs > 0) << c;
        if (c == CONDITION_BASELINE)
            presence.runs = runs;
    }
    return presence;
}

/* Both sides must draw the same weight for the task, so they take the same group. */
static void share_task(struct selection_pair *pair, struct selection_task a, struct presence in_a,
                       struct selection_task b, struct presence in_b)
{
    int order = g_strcmp0(a.group, b.group);
    pair->cut |= order != 0 || in_a.runs != in_b.runs || in_a.conditions != in_b.conditions;
    pair->unequal_runs += in_a.runs != in_b.runs;
    a.group = b.group = order > 0 ? a.group : b.group;
    a.run_limit = b.run_limit = MIN(in_a.runs, in_b.runs);
    a.matched = b.matched = in_a.conditions & in_b.conditions;
    pair->a.tasks[pair->a.count++] = a;
    pair->b.tasks[pair->b.count++] = b;
}

static int next_in_order(const struct selection *a, size_t i, const struct selection *b, size_t j)
{
    if (i == a->count || j == b->count)
        return i == a->count ? 1 : -1;
    return strcmp(a->tasks[i].task->name, b->tasks[j].task->name);
}

struct selection_pair selection_pair(const struct selection *a, const struct selection *b)
{
    struct selection_pair pair = {selection_like(a), selection_like(b)};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        int order = next_in_order(a, i, b, j);
        struct presence in_a = order <= 0 ? presence_of(a, i) : (struct presence){0};
        struct presence in_b = order >= 0 ? presence_of(b, j) : (struct presence){0};
        if (in_a.runs > 0 && in_b.runs > 0) {
            share_task(&pair, a->tasks[i], in_a, b->tasks[j], in_b);
        } else {
            pair.only_a += in_a.runs > 0;
            pair.only_b += in_b.runs > 0;
            pair.cut = true;
        }
        i += order <= 0;
        j += order >= 0;
    }
    return pair;
}

void selection_pair_release(struct selection_pair *pair)
{
    selection_release(&pair->a);
    selection_release(&pair->b);
}
