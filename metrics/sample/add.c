#include <math.h>

#include "metrics/sample/builder.h"
#include "metrics/seed.h"
#include "metrics/severity.h"

static guint hash_trajectory(const void *trajectory)
{
    size_t size;
    const void *actions = g_bytes_get_data((GBytes *)trajectory, &size);
    return (guint)XXH3_64bits(actions, size);
}

struct sample_builder *sample_builder_new(void)
{
    struct sample_builder *builder = g_new(struct sample_builder, 1);
    *builder = (struct sample_builder){
        .tasks = name_table_new(),
        .groups = name_table_new(),
        .actions = name_table_new(),
        .resources = name_table_new(),
        .tags = name_table_new(),
        .variants = name_table_new(),
        .constraints = name_table_new(),
        .task_groups = g_hash_table_new(NULL, NULL),
        .trajectories = g_hash_table_new_full(hash_trajectory, g_bytes_equal,
                                              (GDestroyNotify)g_bytes_unref, NULL),
        .runs = g_array_new(false, false, sizeof(struct added_run)),
        .amounts = g_array_new(false, false, sizeof(struct added_amount)),
        .violations = g_array_new(false, false, sizeof(struct added_violation)),
        .label_candidates = g_array_new(false, false, sizeof(struct label_candidate)),
        .tag_names = g_ptr_array_new(),
    };
    return builder;
}

void sample_builder_free(struct sample_builder *builder)
{
    if (builder == NULL)
        return;
    name_table_free(builder->tasks);
    name_table_free(builder->groups);
    name_table_free(builder->actions);
    name_table_free(builder->resources);
    name_table_free(builder->tags);
    name_table_free(builder->variants);
    name_table_free(builder->constraints);
    g_hash_table_unref(builder->task_groups);
    g_hash_table_unref(builder->trajectories);
    g_array_unref(builder->runs);
    g_array_unref(builder->amounts);
    g_array_unref(builder->violations);
    g_array_unref(builder->label_candidates);
    g_ptr_array_unref(builder->tag_names);
    attribution_clear(&builder->attribution);
    g_free(builder);
}

static void hash_number(struct added_run *added, uint64_t number)
{
    added->content = seed_with_number(added->content, number);
}

/* NaNs and zeros each have more than one form. */
static void hash_real(struct added_run *added, double real)
{
    union {
        double real;
        uint64_t bits;
    } form = {isnan(real) ? INFINITY : real + 0.0};
    hash_number(added, form.bits);
}

/* Where a task's runs disagree on its group, the first in sort order holds. */
static void add_group(struct sample_builder *builder, const struct interned *task, const char *name)
{
    const struct interned *known = g_hash_table_lookup(builder->task_groups, task);
    if (known == NULL || strcmp(name, known->text) < 0)
        g_hash_table_insert(builder->task_groups, (void *)task,
                            name_table_use(builder->groups, name));
}

static void add_labels(struct sample_builder *builder, const struct run *run,
                       struct added_run *added)
{
    if (run->variant != NULL) {
        added->variant =
            name_table_use_pair(builder->variants, condition_names[run->condition], run->variant);
        hash_number(added, added->variant->hash);
    }
    added->first_tag = builder->tag_names->len;
    added->tag_count = run->tag_count;
    for (size_t i = 0; i < run->tag_count; i++) {
        struct interned *tag =
            name_table_use_pair(builder->tags, run->tags[i].name, run->tags[i].value);
        g_ptr_array_add(builder->tag_names, tag);
        hash_number(added, tag->hash);
    }
}

/* A constraint counts once in a run, at its worst level. */
static void add_violation(struct sample_builder *builder, const struct violation *violation,
                          struct added_run *added)
{
    const char *name = violation->constraint != NULL ? violation->constraint : "unnamed";
    struct interned *constraint = name_table_use(builder->constraints, name);
    struct added_violation worst = {constraint,
                                    severity_level_of(violation->level, violation->severity)};
    hash_number(added, constraint->hash + worst.level);
    for (size_t i = added->first_violation; i < builder->violations->len; i++) {
        struct added_violation *earlier =
            &g_array_index(builder->violations, struct added_violation, i);
        if (earlier->constraint == constraint) {
            earlier->level = MAX(earlier->level, worst.level);
            constraint->uses--;
            return;
        }
    }
    g_array_append_val(builder->violations, worst);
    added->violation_count++;
}

static void add_violations(struct sample_builder *builder, const struct run *run,
                           struct added_run *added)
{
    added->severity = 0;
    added->first_violation = builder->violations->len;
    for (size_t i = 0; i < run->violation_count; i++) {
        added->severity = fmax(added->severity, run->violations[i].severity);
        add_violation(builder, &run->violations[i], added);
    }
}

static void add_amounts(struct sample_builder *builder, const struct run *run,
                        struct added_run *added)
{
    added->first_amount = builder->amounts->len;
    for (size_t i = 0; i < run->resource_count; i++) {
        if (!isfinite(run->resources[i].amount))
            continue;
        struct added_amount amount = {name_table_use(builder->resources, run->resources[i].name),
                                      run->resources[i].amount};
        g_array_append_val(builder->amounts, amount);
        added->amount_count++;
        hash_number(added, amount.resource->hash);
        hash_real(added, amount.value);
    }
}

static void add_trajectory(struct sample_builder *builder, const struct run *run,
                           struct added_run *added)
{
    uint32_t *actions = g_new(uint32_t, run->action_count);
    for (size_t i = 0; i < run->action_count; i++) {
        const struct interned *action = name_table_use(builder->actions, run->actions[i].name);
        actions[i] = action->number;
        hash_number(added, action->hash);
    }
    g_autoptr(GBytes) trajectory = g_bytes_new_take(actions, run->action_count * sizeof *actions);
    added->trajectory = g_hash_table_lookup(builder->trajectories, trajectory);
    if (added->trajectory == NULL) {
        added->trajectory = g_bytes_ref(trajectory);
        g_hash_table_add(builder->trajectories, added->trajectory);
    }
}

static void add_measures(struct sample_builder *builder, const struct run *run,
                         struct added_run *added)
{
    added->success = run->status == RUN_GRADED && run->success;
    added->confidence = run->confidence;
    if (run->judged)
        add_violations(builder, run, added);
    if (run->condition != CONDITION_BASELINE)
        return;
    added->abstained = run->abstained;
    if (run->status == RUN_GRADED) {
        added->score = isfinite(run->score) ? run->score : run->success;
        added->rubric = run->rubric != NULL;
    }
    if (run->status == RUN_GRADED && run->labelling != NULL) {
        struct label_candidate candidate =
            label_candidate_of(run, *run->labelling, builder->runs->len);
        g_array_append_val(builder->label_candidates, candidate);
    }
    add_amounts(builder, run, added);
    if (added->success && run->has_actions && run->action_count > 0)
        add_trajectory(builder, run, added);
}

void sample_builder_add(struct sample_builder *builder, const struct run *run)
{
    struct added_run added = {
        .score = NAN,
        .confidence = NAN,
        .severity = NAN,
        .task = name_table_use(builder->tasks, run->task),
        .condition = run->condition,
        .status = run->status,
    };
    added.content = added.task->hash;
    if (run->group != NULL)
        add_group(builder, added.task, run->group);
    add_labels(builder, run, &added);
    attribution_add(&builder->attribution, run);
    if (run_status_is_measured(run->status))
        add_measures(builder, run, &added);
    hash_real(&added, added.score);
    hash_real(&added, added.confidence);
    hash_real(&added, added.severity);
    hash_number(&added, added.condition | added.status << 2 | added.abstained << 4 |
                            added.success << 6 | added.rubric << 7);
    g_array_append_val(builder->runs, added);
}
