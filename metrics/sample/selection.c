#include "metrics/sample/selection.h"

#include <string.h>

static struct scope scope_like(const struct scope *model)
{
    struct scope scope = *model;
    scope.tasks = g_new(struct scope_task, model->count);
    scope.count = 0;
    return scope;
}

struct scope scope_whole(const struct sample *sample, const struct method *method)
{
    struct scope scope = {sample, method, {SCOPE_ANY, SCOPE_ANY, SCOPE_ANY}};
    scope.tasks = g_new(struct scope_task, sample->task_count);
    for (size_t t = 0; t < sample->task_count; t++) {
        const struct sample_task *task = &sample->tasks[t];
        scope.tasks[t] = (struct scope_task){task, task->group, NULL, SIZE_MAX, EVERY_CONDITION};
    }
    for (size_t i = 0; i < method->reference_count; i++) {
        const struct sample_task *task = sample_find_task(sample, method->references[i].task);
        if (task != NULL)
            scope.tasks[task - sample->tasks].reference = &method->references[i];
    }
    for (const char *const *name = method->excluded_tasks; name != NULL && *name != NULL; name++) {
        const struct sample_task *task = sample_find_task(sample, *name);
        if (task != NULL)
            scope.tasks[task - sample->tasks].task = NULL;
    }
    for (size_t t = 0; t < sample->task_count; t++) {
        if (scope.tasks[t].task != NULL)
            scope.tasks[scope.count++] = scope.tasks[t];
    }
    return scope;
}

static bool takes_any(const struct scope *scope, const struct sample_task *task)
{
    for (size_t i = task->first[0]; i < task->first[CONDITION_COUNT]; i++) {
        if (scope_takes(scope, &scope->sample->attempts[i]))
            return true;
    }
    return false;
}

struct scope scope_slice(const struct scope *whole, struct scope_filter filter)
{
    struct scope slice = scope_like(whole);
    slice.filter = filter;
    for (size_t t = 0; t < whole->count; t++) {
        if (takes_any(&slice, whole->tasks[t].task))
            slice.tasks[slice.count++] = whole->tasks[t];
    }
    return slice;
}

void scope_release(struct scope *scope)
{
    g_clear_pointer(&scope->tasks, g_free);
    scope->count = 0;
}

struct outcomes scope_outcomes(const struct scope *scope, size_t task, enum condition condition)
{
    const uint32_t *first = scope->tasks[task].task->first;
    struct outcomes outcomes = {0};
    for (size_t i = first[condition]; i < first[condition + 1]; i++) {
        const struct attempt *attempt = &scope->sample->attempts[i];
        if (!scope_takes(scope, attempt))
            continue;
        outcomes.counted += attempt_counts(attempt);
        outcomes.successes += attempt->success;
        outcomes.errors += attempt->status == RUN_ERROR;
        outcomes.excluded += attempt->status == RUN_EXCLUDED;
    }
    return outcomes;
}

struct run_counts scope_run_counts(const struct scope *scope, int condition)
{
    struct run_counts counts = {0};
    for (size_t t = 0; t < scope->count; t++) {
        for (int c = 0; c < CONDITION_COUNT; c++) {
            if (condition != SCOPE_ANY && condition != c)
                continue;
            struct outcomes outcomes = scope_outcomes(scope, t, c);
            counts.total += outcomes.counted + outcomes.excluded;
            counts.graded += outcomes.counted - outcomes.errors;
            counts.error += outcomes.errors;
            counts.excluded += outcomes.excluded;
        }
    }
    return counts;
}

void scope_list_runs(const struct scope *scope, size_t task, int condition, struct run_list *out)
{
    const uint32_t *first = scope->tasks[task].task->first;
    size_t start = first[condition == SCOPE_ANY ? 0 : condition];
    size_t end = first[condition == SCOPE_ANY ? CONDITION_COUNT : condition + 1];
    if (end - start > out->room) {
        out->room = end - start;
        out->at = g_renew(const struct attempt *, out->at, out->room);
    }
    out->count = 0;
    for (size_t i = start; i < end; i++) {
        const struct attempt *attempt = &scope->sample->attempts[i];
        if (attempt_counts(attempt) && scope_takes(scope, attempt))
            out->at[out->count++] = attempt;
    }
}

/* What one side of a pair has of a task. */
struct presence {
    size_t runs;
    unsigned conditions;
};

static struct presence presence_of(const struct scope *scope, size_t task)
{
    struct presence presence = {0};
    for (int c = 0; c < CONDITION_COUNT; c++) {
        size_t runs = scope_outcomes(scope, task, c).counted;
        presence.conditions |= (unsigned)(runs > 0) << c;
        if (c == CONDITION_BASELINE)
            presence.runs = runs;
    }
    return presence;
}

/* Both sides must draw the same weight for the task, so they take the same group. */
static void share_task(struct scope_pair *pair, struct scope_task a, struct presence in_a,
                       struct scope_task b, struct presence in_b)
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

static int next_in_order(const struct scope *a, size_t i, const struct scope *b, size_t j)
{
    if (i == a->count || j == b->count)
        return i == a->count ? 1 : -1;
    return strcmp(a->tasks[i].task->name, b->tasks[j].task->name);
}

struct scope_pair scope_pair(const struct scope *a, const struct scope *b)
{
    struct scope_pair pair = {scope_like(a), scope_like(b)};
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

void scope_pair_release(struct scope_pair *pair)
{
    scope_release(&pair->a);
    scope_release(&pair->b);
}
