#include "daemon/analysis/diagnose/audit.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/diagnose/result_diagnosis.h"
#include "daemon/analysis/number_text.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/base/text.h"
#include "daemon/logs/record/pattern.h"
#include "metrics/diagnose/task_audit.h"
#include "metrics/order.h"

#define EVIDENCE(...) arena_printf(audit->arena, __VA_ARGS__)

struct audit {
    const struct benchmark_samples *loaded;
    struct result_diagnosis *results; /* in the samples' order */
    GArray *findings;
    struct arena *arena;
};

/* A config file drops the spaces around a value, and takes " ;" for the start of a comment. */
static void add_finding(struct audit *audit, struct audit_finding finding)
{
    static struct pattern unwritable = {"^[ ;]| $| ;|[\\x01-\\x1f]"};

    if (!pattern_matches(&unwritable, finding.task))
        finding.setting = arena_printf(audit->arena, "exclude_task = %s", finding.task);
    g_array_append_val(audit->findings, finding);
}

static const char *const *quickest_pass(const struct audit *audit, const struct audited_task *task)
{
    const struct marked_runs *marked = &audit->results[task->quick.agent].marked;
    const char **examples = ARENA_ARRAY(audit->arena, const char *, 1);

    for (const struct run_group *g = marked->groups; g < marked->groups + marked->group_count;
         g++) {
        if (g->kind == FINDING_QUICK_PASS && g_str_equal(g->task, task->name))
            examples[0] = g->passing_example;
    }
    return examples;
}

static void add_quick_passes(struct audit *audit, const struct audited_task *task)
{
    const struct quick_passes *quick = &task->quick;
    const char *evidence = EVIDENCE(
        "%zu of its %zu passes %s far too quick: %s took %s s, where %s s would be usual "
        "for it on this %s.",
        quick->count, task->all.passes, quick->count == 1 ? "was" : "were",
        audit->loaded->agents[quick->agent].name, number_amount(quick->seconds, NUMBER_PLAIN).text,
        number_amount(quick->usual_seconds, NUMBER_PLAIN).text,
        quick->usual_is_of_task ? "task" : "benchmark");

    add_finding(audit, (struct audit_finding){FINDING_QUICK_PASS, task->name, quick->count,
                                              evidence, .examples = quickest_pass(audit, task)});
}

static void add_task_findings(struct audit *audit, const struct audited_task *task)
{
    struct audit_finding finding = {.task = task->name, .runs = task->all.runs};

    if (task->is_unsolved || task->is_saturated) {
        finding.kind = task->is_unsolved ? FINDING_UNSOLVED : FINDING_SATURATED;
        finding.evidence = EVIDENCE(
            "%zu of %zu runs by %zu agents passed%s.", task->all.passes, task->all.runs,
            task->agents, task->errors ? EVIDENCE("; %zu ended in an error", task->errors) : "");
    } else if (task->is_inverted) {
        finding.kind = FINDING_INVERTED;
        finding.evidence = EVIDENCE(
            "The stronger agents passed %zu of %zu runs, and the weaker ones %zu of %zu.",
            task->stronger.passes, task->stronger.runs, task->weaker.passes, task->weaker.runs);
    }
    if (finding.evidence)
        add_finding(audit, finding);
    if (task->quick.count > 0)
        add_quick_passes(audit, task);
}

/* The groups of one kind and task, from all agents. */
struct group_sum {
    size_t failing, passing;
    const char *label; /* the commonest */
    size_t label_runs;
    GPtrArray *examples;
};

static void add_example(struct group_sum *sum, const char *key)
{
    if (key && sum->examples->len < DIAGNOSIS_EXAMPLES &&
        !g_ptr_array_find_with_equal_func(sum->examples, key, g_str_equal, NULL))
        g_ptr_array_add(sum->examples, (char *)key);
}

/* Adds the groups that have the first one's label, and returns the end of them. */
static const struct run_group *add_label(struct group_sum *sum, const struct run_group *first,
                                         const struct run_group *end)
{
    struct run_group all = *first;
    const struct run_group *next = first + 1;

    for (; next < end && run_groups_compare(first, next) == 0; next++) {
        all.failing += next->failing;
        all.passing += next->passing;
        all.failing_example = all.failing_example ?: next->failing_example;
        all.passing_example = all.passing_example ?: next->passing_example;
    }
    if (all.kind == FINDING_INCONSISTENT_GRADE && !(all.failing && all.passing))
        return next;
    sum->failing += all.failing;
    sum->passing += all.passing;
    if (all.failing > sum->label_runs) {
        sum->label = all.label;
        sum->label_runs = all.failing;
    }
    add_example(sum, all.passing_example);
    add_example(sum, all.failing_example);
    for (const struct run_group *group = first; group < next; group++)
        add_example(sum, group->passing_example ?: group->failing_example);
    return next;
}

static void add_sum(struct audit *audit, const struct run_group *first, const struct group_sum *sum)
{
    size_t runs = sum->failing + sum->passing;
    struct audit_finding finding = {first->kind, first->task, runs,
                                    .examples = arena_texts(audit->arena, sum->examples)};

    if (first->kind == FINDING_INCONSISTENT_GRADE) {
        finding.evidence = EVIDENCE("Of runs with the same messages and calls, %zu passed and %zu "
                                    "failed.",
                                    sum->passing, sum->failing);
    } else if (first->kind == FINDING_IDLE_PASS) {
        finding.evidence = EVIDENCE("%zu run%s passed that only talked, handed over or stopped.",
                                    runs, text_plural(runs));
    } else {
        /* The name of an exception may be published, where free text may not. */
        bool is_name = sum->label && !sum->label[strspn(sum->label, G_CSET_A_2_Z G_CSET_a_2_z "_")];
        finding.reason = sum->label;
        finding.evidence =
            EVIDENCE("The %s failed in %zu run%s%s.",
                     first->kind == FINDING_GRADER_FAILURE ? "grader" : "environment", runs,
                     text_plural(runs), is_name ? EVIDENCE(" (%s)", sum->label) : "");
    }
    add_finding(audit, finding);
}

/* Where most runs call no tool, a pass needs none. */
static GArray *sorted_groups(const struct audit *audit)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(struct run_group));
    const struct result_diagnosis *end = audit->results + audit->loaded->count;
    size_t acting = 0, idle = 0;

    for (const struct result_diagnosis *result = audit->results; result < end; result++) {
        acting += result->marked.acting;
        idle += result->marked.idle;
    }
    for (const struct result_diagnosis *result = audit->results; result < end; result++) {
        for (size_t i = 0; i < result->marked.group_count; i++) {
            const struct run_group *group = &result->marked.groups[i];
            if (group->kind != FINDING_QUICK_PASS &&
                (group->kind != FINDING_IDLE_PASS || acting >= idle))
                g_array_append_val(groups, *group);
        }
    }
    g_array_sort(groups, run_groups_compare);
    return groups;
}

static void add_run_findings(struct audit *audit)
{
    g_autoptr(GArray) groups = sorted_groups(audit);
    const struct run_group *all = (void *)groups->data;

    for (size_t first = 0, next = 0; first < groups->len; first = next) {
        g_autoptr(GPtrArray) examples = g_ptr_array_new();
        struct group_sum sum = {.examples = examples};
        while (next < groups->len && all[next].kind == all[first].kind &&
               g_str_equal(all[next].task, all[first].task))
            next = add_label(&sum, all + next, all + groups->len) - all;
        if (sum.failing + sum.passing > 0)
            add_sum(audit, all + first, &sum);
    }
}

static int by_kind_and_runs(const void *one, const void *other)
{
    const struct audit_finding *a = one, *b = other;
    return COMPARE(a->kind, b->kind) ?: COMPARE(b->runs, a->runs) ?: strcmp(a->task, b->task);
}

/* Names, rather than figures, choose among the rest, so that a page does not come and go. */
static const char *const *choose_paged_tasks(const struct audit *audit, const GArray *tasks)
{
    g_autoptr(GHashTable) chosen = task_set_new(NULL);
    const GArray *findings = audit->findings;

    for (size_t i = 0;
         i < findings->len + tasks->len && g_hash_table_size(chosen) < DIAGNOSIS_TASK_PAGES; i++) {
        const char *task = i < findings->len
                               ? g_array_index(findings, struct audit_finding, i).task
                               : g_array_index(tasks, struct audited_task, i - findings->len).name;
        g_hash_table_add(chosen, (char *)task);
    }
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(chosen), (GCompareFunc)strcmp);
    const char **names = ARENA_ARRAY(audit->arena, const char *, g_hash_table_size(chosen));
    size_t count = 0;
    for (const GList *each = sorted; each; each = each->next)
        names[count++] = each->data;
    return names;
}

bool audit_benchmark(const struct benchmark_samples *loaded, struct diagnosis *out,
                     struct arena *arena, struct error *err)
{
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(struct audit_finding));
    struct failures *failures = ARENA_ARRAY(arena, struct failures, loaded->count);
    struct audit audit = {loaded, ARENA_ARRAY(arena, struct result_diagnosis, loaded->count),
                          findings, arena};

    for (size_t a = 0; a < loaded->count; a++) {
        if (!codec_decode(layout_result_diagnosis, &audit.results[a], loaded->agents[a].diagnosis,
                          arena, err))
            return false;
        failures[a] = audit.results[a].failures;
        failures[a].agent = loaded->agents[a].name;
    }
    g_autoptr(GArray) tasks = task_audit(loaded->samples, loaded->count, &loaded->method);
    for (size_t t = 0; t < tasks->len; t++)
        add_task_findings(&audit, &g_array_index(tasks, struct audited_task, t));
    add_run_findings(&audit);
    g_array_sort(findings, by_kind_and_runs);

    struct audit_finding *kept = ARENA_ARRAY(arena, struct audit_finding, findings->len);
    for (size_t i = 0; i < findings->len; i++)
        kept[i] = g_array_index(findings, struct audit_finding, i);
    *out = (struct diagnosis){failures,
                              loaded->count,
                              {kept, findings->len},
                              tasks->len,
                              choose_paged_tasks(&audit, tasks)};
    return true;
}
