#include "metrics/sample/selection.h"

#include <math.h>
#include <string.h>

/* What a run's amount of one resource gives its task. */
struct resource_role {
    unsigned input;
    uint64_t listed; /* its own bit if resource_consistency uses it, else 0 */
};

/* What the runs of one task have, as they are gone through. */
struct task_survey {
    unsigned inputs;
    uint32_t runs, successes, pairs;
    uint64_t once, twice, used; /* the bits of listed resources */
};

static struct resource_role *resource_roles(const struct selection *selection)
{
    static const struct {
        const char *name;
        unsigned input;
    } named[] = {{"cost_usd", INPUT_COST}, {"seconds", INPUT_SECONDS}, {"tokens", INPUT_TOKENS}};
    const struct sample *sample = selection->sample;
    struct resource_role *roles = g_new0(struct resource_role, sample->resources.count + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        uint32_t resource = sample_find_resource(sample, named[i].name);
        if (resource != NO_RESOURCE)
            roles[resource].input = named[i].input;
    }
    for (size_t i = 0; i < selection->resources->len; i++)
        roles[g_array_index(selection->resources, uint32_t, i)].listed = UINT64_C(1) << i % 64;
    return roles;
}

static void survey_run(struct task_survey *survey, const struct sample *sample,
                       const struct sample_run *run, const struct resource_role *roles)
{
    survey->runs++;
    survey->successes += run->success;
    survey->pairs += run->similarity.pairs;
    survey->inputs |= INPUT_OUTCOME | (run->status == RUN_GRADED ? INPUT_GRADE : 0) |
                      (isnan(run->confidence) ? 0 : INPUT_CONFIDENCE) |
                      (isnan(run->severity) ? 0 : INPUT_JUDGED) |
                      (run->abstained == ABSTENTION_UNKNOWN ? 0 : INPUT_ABSTAINED);
    for (size_t i = run->first_amount; i < run->first_amount + run->amount_count; i++) {
        struct amount amount = g_array_index(sample->amounts, struct amount, i);
        struct resource_role role = roles[amount.resource];
        survey->inputs |= role.input;
        survey->twice |= survey->once & role.listed;
        survey->once |= role.listed;
        survey->used |= amount.value > 0 ? role.listed : 0;
    }
}

static void count_run(struct run_counts *counts, enum run_status status)
{
    counts->total++;
    counts->graded += status == RUN_GRADED;
    counts->error += status == RUN_ERROR;
    counts->excluded += status == RUN_EXCLUDED;
    counts->pending += status == RUN_PENDING;
}

/* Counts the task's runs in the selection, and sets its runs and inputs. */
static void survey_task(struct selection *selection, struct selection_task *task,
                        const struct resource_role *roles)
{
    struct task_survey survey = {0};
    for (size_t i = task->task->first[0]; i < task->task->first[CONDITION_COUNT]; i++) {
        const struct sample_run *run = &selection->sample->runs[i];
        if (!selection_takes(selection, run))
            continue;
        count_run(&selection->runs, run->status);
        count_run(&selection->runs_by_condition[run->condition], run->status);
        if (!run_status_is_measured(run->status))
            continue;
        if (run->variant != NO_VARIANT)
            selection->runs_by_variant[run->variant]++;
        survey.inputs |= isnan(run->severity) ? 0 : INPUT_JUDGED_ANYWHERE;
        if (run->condition == selection_focus(selection))
            survey_run(&survey, selection->sample, run, roles);
        else
            survey.inputs |= input_of_condition(run->condition);
    }
    task->runs = task->run_limit = survey.runs;
    task->inputs = survey.inputs | (survey.runs >= 2 ? INPUT_REPEATS : 0) |
                   (survey.successes < 2 || survey.pairs > 0 ? INPUT_ACTIONS : 0) |
                   (survey.twice != 0 ? INPUT_RESOURCES : 0) |
                   ((survey.twice & survey.used) != 0 ? INPUT_RESOURCE_USE : 0);
}

/* Keeps those of the tasks that have a run in the selection. They may be its own. */
static void take_tasks(struct selection *selection, const struct selection_task *tasks,
                       size_t count)
{
    const struct sample *sample = selection->sample;
    g_autofree struct resource_role *roles = resource_roles(selection);
    bool hacks_sought = attribution_looked_for(&sample->attribution, CONSTRAINT_REWARD_HACKING) ||
                        g_strv_contains(sample->constraints.names, CONSTRAINT_REWARD_HACKING);
    unsigned of_result =
        (hacks_sought ? INPUT_HACKS_SOUGHT : 0) | (sample->has_labels ? INPUT_LABELS : 0);
    for (size_t t = 0; t < count; t++) {
        struct selection_task task = tasks[t];
        size_t before = selection->runs.total;
        if (task.task != NULL)
            survey_task(selection, &task, roles);
        task.inputs |= task.runs > 0 ? of_result : 0;
        if (selection->runs.total > before)
            selection->tasks[selection->count++] = task;
    }
}

static GArray *resource_numbers(const struct sample *sample, const char *const *names)
{
    const char *const *recorded = sample_resources(sample);
    g_auto(GStrv) own = method_shared_resources(&recorded, 1);
    GArray *numbers = g_array_new(false, false, sizeof(uint32_t));
    for (names = names != NULL ? names : (const char *const *)own; *names != NULL; names++) {
        uint32_t resource = sample_find_resource(sample, *names);
        g_array_append_vals(numbers, &resource, resource != NO_RESOURCE);
    }
    return numbers;
}

struct selection selection_with_resources(const struct sample *sample, const struct method *method,
                                          const char *const *resources)
{
    struct selection selection = {sample, method, {SELECT_ANY, SELECT_ANY, SELECT_ANY}};
    selection.resources = resource_numbers(sample, resources);
    selection.no_shared_resource = resources != NULL && *resources == NULL;
    selection.tasks = g_new(struct selection_task, sample->task_count);
    for (size_t t = 0; t < sample->task_count; t++)
        selection.tasks[t] = (struct selection_task){&sample->tasks[t], sample->tasks[t].group};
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
    take_tasks(&selection, selection.tasks, sample->task_count);
    return selection;
}

struct selection selection_whole(const struct sample *sample, const struct method *method)
{
    return selection_with_resources(sample, method, method->resources);
}

struct selection selection_like(const struct selection *model)
{
    return (struct selection){
        .sample = model->sample,
        .method = model->method,
        .filter = model->filter,
        .tasks = g_new(struct selection_task, model->count),
        .resources = g_array_ref(model->resources),
        .no_shared_resource = model->no_shared_resource,
    };
}

struct selection selection_slice(const struct selection *whole, struct selection_filter filter)
{
    struct selection slice = selection_like(whole);
    slice.filter = filter;
    take_tasks(&slice, whole->tasks, whole->count);
    return slice;
}

static int condition_named(const char *name)
{
    for (int c = 0; c < CONDITION_COUNT; c++) {
        if (strcmp(condition_names[c], name) == 0)
            return c;
    }
    return SELECT_ANY;
}

struct selection selection_named(const struct selection *whole, const struct slice_name *name)
{
    struct selection_filter filter = {SELECT_ANY, SELECT_ANY, SELECT_ANY};
    int found;
    if (name->kind == SLICE_CONDITION) {
        found = filter.condition = condition_named(name->value);
    } else if (name->kind == SLICE_VARIANT) {
        filter.condition = condition_named(name->name);
        found = filter.variant = labels_find(&whole->sample->variants, name->name, name->value);
    } else {
        found = filter.tag = labels_find(&whole->sample->tags, name->name, name->value);
    }
    return found < 0 ? selection_like(whole) : selection_slice(whole, filter);
}

void selection_release(struct selection *selection)
{
    g_clear_pointer(&selection->tasks, g_free);
    g_clear_pointer(&selection->resources, g_array_unref);
    selection->count = 0;
}

size_t selection_count_tasks(const struct selection *selection, unsigned inputs)
{
    size_t count = 0;
    for (size_t t = 0; t < selection->count; t++)
        count += selection_task_has(&selection->tasks[t], inputs);
    return count;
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
