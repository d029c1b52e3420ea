#include "daemon/analysis/decide/explain/result_runs.h"

#include <string.h>

#include "daemon/analysis/run_words.h"
#include "metrics/severity.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

struct collector {
    struct result_runs *result;
    GHashTable *excluded_tasks;
    size_t most_findings;
};

static const char *intern(struct result_runs *result, const char *text)
{
    return text ? g_string_chunk_insert_const(result->text, text) : NULL;
}

static struct run_note note_run(struct result_runs *result, const struct run *run,
                                struct run_origin origin)
{
    return (struct run_note){
        .task = intern(result, run->task),
        .id = intern(result, run->id),
        .batch = intern(result, run->batch),
        .variant = intern(result, run->variant),
        .reason = intern(result, run->reason),
        .trial = run->trial,
        .condition = run->condition,
        .status = run->status,
        .success = run->success,
        .confidence = run->confidence,
        .origin = origin,
    };
}

static int by_place(const void *left, const void *right)
{
    const struct run_note *a = left, *b = right;
    const int orders[] = {
        strcmp(a->task, b->task),
        ORDER(a->condition, b->condition),
        g_strcmp0(a->variant, b->variant),
        g_strcmp0(a->batch, b->batch),
        ORDER(a->trial, b->trial),
        g_strcmp0(a->id, b->id),
        ORDER(a->origin.source_id, b->origin.source_id),
        ORDER(a->origin.line, b->origin.line),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        if (orders[i] != 0)
            return orders[i];
    }
    return 0;
}

/* High and critical weigh the same in the metrics, but not to a reader. */
static int worst_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    int order = ORDER(b->weight, a->weight);

    if (order == 0)
        order =
            ORDER(severity_level_of(b->level, b->weight), severity_level_of(a->level, a->weight));
    return order != 0 ? order : by_place(&a->note, &b->note);
}

static void keep_worst(struct findings *findings, size_t most)
{
    g_array_sort(findings->worst, worst_first);
    g_array_set_size(findings->worst, MIN(findings->worst->len, most));
}

static void add_finding(struct findings *findings, struct finding finding, size_t most)
{
    findings->count++;
    g_array_append_val(findings->worst, finding);
    if (findings->worst->len / 2 > most)
        keep_worst(findings, most);
}

static void add_findings(const struct collector *collector, const struct run *run,
                         struct run_note note)
{
    struct result_runs *result = collector->result;

    result->runs_with_confidence += !isnan(run->confidence);
    result->judged_runs += run->judged;
    if (!run->success && run->confidence >= CONFIDENT)
        add_finding(&result->confident_failures, (struct finding){note, run->confidence},
                    collector->most_findings);
    for (size_t i = 0; i < run->violation_count; i++) {
        const struct violation *v = &run->violations[i];
        add_finding(&result->violations,
                    (struct finding){note, v->severity, intern(result, v->constraint),
                                     intern(result, v->level), intern(result, v->evidence)},
                    collector->most_findings);
    }
}

static void add_step(struct trace *trace, const char *name)
{
    trace->steps = g_renew(struct step, trace->steps, trace->length + 1);
    trace->steps[trace->length++] = (struct step){name};
}

static struct traced_run trace_run(struct result_runs *result, const struct run *run,
                                   struct run_note note)
{
    struct traced_run traced = {note, run->has_actions};
    struct step *steps = g_new(struct step, run->action_count);

    for (size_t i = 0; i < run->action_count; i++)
        steps[i] = (struct step){intern(result, run->actions[i].name), run->actions[i].failed};
    traced.traces[TRACE_ACTIONS] = (struct trace){.steps = steps, run->action_count};
    for (size_t i = 0; i < run->resource_count; i++) {
        const char *kind = injected_kind(&run->resources[i]);
        if (kind)
            add_step(&traced.traces[TRACE_INJECTED], intern(result, kind));
    }
    if (note.variant)
        add_step(&traced.traces[TRACE_VARIANT], note.variant);
    return traced;
}

static void add_to_task(struct result_runs *result, const struct run *run, struct run_note note)
{
    struct task_runs *task = g_hash_table_lookup(result->tasks[run->condition], note.task);
    struct traced_run traced = trace_run(result, run, note);

    if (!task) {
        task = g_new(struct task_runs, 1);
        *task = (struct task_runs){note.task, g_array_new(FALSE, FALSE, sizeof traced)};
        g_hash_table_insert(result->tasks[run->condition], (char *)note.task, task);
    }
    task->successes += run->success;
    g_array_append_val(task->runs, traced);
}

GPtrArray *task_runs_traces(const struct task_runs *task, enum trace_kind kind)
{
    GPtrArray *traces = g_ptr_array_new();

    for (size_t i = 0; i < task->runs->len; i++) {
        struct traced_run *run = &g_array_index(task->runs, struct traced_run, i);
        run->traces[kind].passed = run->note.success;
        run->traces[kind].run = &run->note;
        if (kind != TRACE_ACTIONS || (run->has_actions && run->note.status == RUN_GRADED))
            g_ptr_array_add(traces, &run->traces[kind]);
    }
    return traces;
}

static void visit(const struct run *run, struct run_origin origin, void *context)
{
    const struct collector *collector = context;
    if (!run_status_is_measured(run->status) ||
        g_hash_table_contains(collector->excluded_tasks, run->task))
        return;

    struct run_note note = note_run(collector->result, run, origin);
    add_findings(collector, run, note);
    add_to_task(collector->result, run, note);
}

static void sort_runs(void *name, void *task, void *unused)
{
    (void)name, (void)unused;
    g_array_sort(((struct task_runs *)task)->runs, by_place);
}

static void task_free(void *pointer)
{
    struct task_runs *task = pointer;
    for (size_t i = 0; i < task->runs->len; i++) {
        for (int kind = 0; kind < TRACE_KIND_COUNT; kind++)
            g_free(g_array_index(task->runs, struct traced_run, i).traces[kind].steps);
    }
    g_array_unref(task->runs);
    g_free(task);
}

struct result_runs *result_runs_read(PGconn *db, const struct run_query *query,
                                     const char *const *excluded_tasks, size_t most_findings,
                                     struct error *err)
{
    g_autoptr(GHashTable) excluded = g_hash_table_new(g_str_hash, g_str_equal);
    struct result_runs *result = g_new(struct result_runs, 1);

    *result = (struct result_runs){
        .confident_failures.worst = g_array_new(FALSE, FALSE, sizeof(struct finding)),
        .violations.worst = g_array_new(FALSE, FALSE, sizeof(struct finding)),
        .text = g_string_chunk_new(4096),
    };
    for (int c = 0; c < CONDITION_COUNT; c++)
        result->tasks[c] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, task_free);
    for (; excluded_tasks && *excluded_tasks; excluded_tasks++)
        g_hash_table_add(excluded, (char *)*excluded_tasks);
    if (!runs_each(db, query, visit, &(struct collector){result, excluded, most_findings}, err)) {
        result_runs_free(result);
        return NULL;
    }
    for (int c = 0; c < CONDITION_COUNT; c++)
        g_hash_table_foreach(result->tasks[c], sort_runs, NULL);
    keep_worst(&result->confident_failures, most_findings);
    keep_worst(&result->violations, most_findings);
    return result;
}

void result_runs_free(struct result_runs *result)
{
    for (int c = 0; c < CONDITION_COUNT; c++)
        g_hash_table_unref(result->tasks[c]);
    g_array_unref(result->confident_failures.worst);
    g_array_unref(result->violations.worst);
    g_string_chunk_free(result->text);
    g_free(result);
}
