#include "daemon/analysis/decide/decide.h"
#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/decide/withhold.h"
#include "daemon/analysis/describe.h"

static void describe_differences(const struct decision_input *input,
                                 const struct comparison *comparison, json_t *document)
{
    json_t *metrics = json_object_at(document, "metrics");
    json_t *unmeasured = json_object_at(document, "unmeasured");

    for (int m = 0; m < METRIC_COUNT; m++) {
        struct difference difference = comparison->metrics[m];
        const char *name = metric_catalog[m].name;
        if (difference.change.unmeasured) {
            json_object_set_new(unmeasured, name, json_string(difference.change.unmeasured));
            continue;
        }
        g_autofree char *withheld =
            withhold_for_difference(&input->subjects[0], &input->subjects[1], comparison, m);
        difference.withheld = withheld;
        difference.verdict = withheld ? VERDICT_INCONCLUSIVE : difference.verdict;
        json_t *described = describe_difference(&difference);
        if (composite_lacks_part(&input->loaded->method, &comparison->components, m))
            json_object_set_new(described, "partial", json_true());
        json_object_set_new(metrics, name, described);
    }
}

static json_t *describe_moves(const struct comparison *comparison)
{
    json_t *moves = json_array();
    for (size_t i = 0; i < comparison->move_count; i++) {
        const struct task_move *move = &comparison->moves[i];
        json_array_append_new(
            moves, json_pack("{ss sf s{sI sI} s{sI sI}}", "task", move->task, "change",
                             move->change, "a", "runs", (json_int_t)move->runs_a, "successes",
                             (json_int_t)move->successes_a, "b", "runs", (json_int_t)move->runs_b,
                             "successes", (json_int_t)move->successes_b));
    }
    return moves;
}

static json_t *describe_pairing(const struct comparison *comparison)
{
    return json_pack("{sI so s{sI sI so so} sI sI sI so}", "tasks", (json_int_t)comparison->tasks,
                     "components", describe_metric_set(&comparison->components), "left_out",
                     "tasks_only_a", (json_int_t)comparison->tasks_only_a, "tasks_only_b",
                     (json_int_t)comparison->tasks_only_b, "components_only_a",
                     describe_metric_set(&comparison->components_only_a), "components_only_b",
                     describe_metric_set(&comparison->components_only_b), "tasks_unequal_runs",
                     (json_int_t)comparison->tasks_unequal_runs, "tasks_improved",
                     (json_int_t)comparison->tasks_improved, "tasks_regressed",
                     (json_int_t)comparison->tasks_regressed, "moves", describe_moves(comparison));
}

/* The index holds neither accuracy nor safety, so it can rise while they fall. */
static void note_other_verdicts(json_t *document, enum metric decisive, const char *verdict)
{
    static const enum metric watched[] = {METRIC_RELIABILITY, METRIC_ACCURACY, METRIC_SAFETY,
                                          METRIC_SEVERE_RATE};
    json_auto_t *names = json_array();

    if (g_str_equal(json_text_at(document, "verdict"), verdict))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++) {
        const char *name = metric_catalog[watched[i]].name;
        const json_t *difference = json_object_get(json_object_get(document, "metrics"), name);
        if (json_says(difference, "verdict", verdict))
            json_array_append_new(names, json_string(name));
    }
    g_autofree char *list = names_join(names, METRIC_COUNT);
    if (*list)
        note(document, "The verdict is on %s alone: %s is %s on %s.", metric_catalog[decisive].name,
             json_text_at(document, "b"), verdict, list);
}

json_t *decide_compare(struct decision_input *input, enum metric metric, struct error *err)
{
    const struct subject *a = &input->subjects[0], *b = &input->subjects[1];
    const struct metric_set all = metric_set_all();
    struct comparison comparison;

    if (!decision_input_needs_runs(input, err))
        return NULL;
    board_compare(input->board, a->place, b->place, &all, &comparison);
    const struct difference *decisive = &comparison.metrics[metric];
    g_autofree char *withheld = withhold_for_difference(a, b, &comparison, metric);
    json_t *document =
        json_pack("{ss ss ss* ss ss}", "verdict",
                  verdict_names[withheld ? VERDICT_INCONCLUSIVE : decisive->verdict], "metric",
                  metric_catalog[metric].name, "withheld", withheld, "a", a->name, "b", b->name);

    json_object_update_new(document, describe_pairing(&comparison));
    describe_differences(input, &comparison, document);
    note_other_verdicts(document, metric, verdict_names[VERDICT_WORSE]);
    note_other_verdicts(document, metric, verdict_names[VERDICT_BETTER]);
    if (!decisive->change.unmeasured)
        note_limits(document, &input->loaded->method, &comparison.components, metric,
                    decisive->change.tasks);
    note_left_out(document, a, b, &comparison);
    decision_input_describe(input, document);
    return document;
}
