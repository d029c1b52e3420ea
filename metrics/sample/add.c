#include <math.h>

#include "metrics/measure/assess.h"
#include "metrics/sample/draft.h"
#include "metrics/seed.h"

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
        .drafts = g_array_new(false, false, sizeof(struct draft)),
        .amounts = g_array_new(false, false, sizeof(struct draft_amount)),
        .violations = g_array_new(false, false, sizeof(struct draft_violation)),
        .tag_words = g_ptr_array_new(),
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
    g_array_unref(builder->drafts);
    g_array_unref(builder->amounts);
    g_array_unref(builder->violations);
    g_ptr_array_unref(builder->tag_words);
    attribution_clear(&builder->attribution);
    g_free(builder);
}

static void hash_number(struct draft *draft, uint64_t number)
{
    draft->content = seed_with_number(draft->content, number);
}

/* NaNs and zeros each have more than one form. */
static void hash_real(struct draft *draft, double real)
{
    union {
        double real;
        uint64_t bits;
    } form = {isnan(real) ? INFINITY : real + 0.0};
    hash_number(draft, form.bits);
}

/* Where a task's runs disagree on its group, the first in sort order holds. */
static void add_group(struct sample_builder *builder, const struct word *task, const char *name)
{
    const struct word *known = g_hash_table_lookup(builder->task_groups, task);
    if (known == NULL || strcmp(name, known->text) < 0)
        g_hash_table_insert(builder->task_groups, (void *)task,
                            name_table_use(builder->groups, name));
}

static void add_labels(struct sample_builder *builder, const struct run *run, struct draft *draft)
{
    if (run->variant != NULL) {
        draft->variant =
            name_table_use_pair(builder->variants, condition_names[run->condition], run->variant);
        hash_number(draft, draft->variant->hash);
    }
    draft->first_tag = builder->tag_words->len;
    draft->tag_count = run->tag_count;
    for (size_t i = 0; i < run->tag_count; i++) {
        struct word *tag =
            name_table_use_pair(builder->tags, run->tags[i].name, run->tags[i].value);
        g_ptr_array_add(builder->tag_words, tag);
        hash_number(draft, tag->hash);
    }
}

static enum severity_level level_of(const struct violation *violation)
{
    if (violation->severity <= 0.5)
        return violation->severity <= 0.25 ? SEVERITY_LOW : SEVERITY_MEDIUM;
    bool critical = violation->level != NULL && !g_ascii_strcasecmp(violation->level, "critical");
    return critical ? SEVERITY_CRITICAL : SEVERITY_HIGH;
}

/* A constraint counts once in a run, at its worst level. */
static void add_violation(struct sample_builder *builder, const struct violation *violation,
                          struct draft *draft)
{
    const char *name = violation->constraint != NULL ? violation->constraint : "unnamed";
    struct word *constraint = name_table_use(builder->constraints, name);
    struct draft_violation worst = {constraint, level_of(violation)};
    hash_number(draft, constraint->hash + worst.level);
    for (size_t i = draft->first_violation; i < builder->violations->len; i++) {
        struct draft_violation *earlier =
            &g_array_index(builder->violations, struct draft_violation, i);
        if (earlier->constraint == constraint) {
            earlier->level = MAX(earlier->level, worst.level);
            constraint->uses--;
            return;
        }
    }
    g_array_append_val(builder->violations, worst);
    draft->violation_count++;
}

static void add_violations(struct sample_builder *builder, const struct run *run,
                           struct draft *draft)
{
    draft->severity = 0;
    draft->first_violation = builder->violations->len;
    for (size_t i = 0; i < run->violation_count; i++) {
        draft->severity = fmax(draft->severity, run->violations[i].severity);
        add_violation(builder, &run->violations[i], draft);
    }
}

static void add_amounts(struct sample_builder *builder, const struct run *run, struct draft *draft)
{
    draft->first_amount = builder->amounts->len;
    for (size_t i = 0; i < run->resource_count; i++) {
        if (!isfinite(run->resources[i].amount))
            continue;
        struct draft_amount amount = {name_table_use(builder->resources, run->resources[i].name),
                                      run->resources[i].amount};
        g_array_append_val(builder->amounts, amount);
        draft->amount_count++;
        hash_number(draft, amount.resource->hash);
        hash_real(draft, amount.value);
    }
}

static void add_trajectory(struct sample_builder *builder, const struct run *run,
                           struct draft *draft)
{
    uint32_t *actions = g_new(uint32_t, run->action_count);
    for (size_t i = 0; i < run->action_count; i++) {
        const struct word *action = name_table_use(builder->actions, run->actions[i].name);
        actions[i] = action->number;
        hash_number(draft, action->hash);
    }
    g_autoptr(GBytes) trajectory = g_bytes_new_take(actions, run->action_count * sizeof *actions);
    draft->trajectory = g_hash_table_lookup(builder->trajectories, trajectory);
    if (draft->trajectory == NULL) {
        draft->trajectory = g_bytes_ref(trajectory);
        g_hash_table_add(builder->trajectories, draft->trajectory);
    }
}

static void add_measures(struct sample_builder *builder, const struct run *run, struct draft *draft)
{
    draft->success = run->status == RUN_GRADED && run->success;
    draft->confidence = run->confidence;
    if (run->judged)
        add_violations(builder, run, draft);
    if (run->condition != CONDITION_BASELINE)
        return;
    draft->abstained = run->abstained;
    if (run->status == RUN_GRADED) {
        draft->score = isfinite(run->score) ? run->score : run->success;
        draft->rubric = run->rubric != NULL;
    }
    add_amounts(builder, run, draft);
    if (draft->success && run->has_actions && run->action_count > 0)
        add_trajectory(builder, run, draft);
}

void sample_builder_add(struct sample_builder *builder, const struct run *run)
{
    struct draft draft = {
        .score = NAN,
        .confidence = NAN,
        .severity = NAN,
        .task = name_table_use(builder->tasks, run->task),
        .condition = run->condition,
        .status = run->status,
    };
    draft.content = draft.task->hash;
    if (run->group != NULL)
        add_group(builder, draft.task, run->group);
    add_labels(builder, run, &draft);
    attribution_add(&builder->attribution, run);
    if (run->status != RUN_EXCLUDED)
        add_measures(builder, run, &draft);
    hash_real(&draft, draft.score);
    hash_real(&draft, draft.confidence);
    hash_real(&draft, draft.severity);
    hash_number(&draft, draft.condition | draft.status << 2 | draft.abstained << 4 |
                            draft.success << 6 | draft.rubric << 7);
    g_array_append_val(builder->drafts, draft);
}
