#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/publish/data/describe.h"

static void describe_differences(const struct compare_answer *answer, json_t *document)
{
    json_t *metrics = json_object_at(document, "metrics");
    json_t *unmeasured = json_object_at(document, "unmeasured");

    for (int m = 0; m < METRIC_COUNT; m++) {
        const struct difference *difference = &answer->comparison.metrics[m];
        const char *name = metric_catalog[m].name;
        if (difference->change.unmeasured) {
            json_object_set_new(unmeasured, name, json_string(difference->change.unmeasured));
            continue;
        }
        json_t *described = describe_difference(difference);
        if (answer->partial.has[m])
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

void compare_print_json(const struct compare_answer *answer)
{
    const struct difference *decisive = &answer->comparison.metrics[answer->metric];
    const struct subject *subjects = answer->input->subjects;
    json_t *document = json_pack("{ss ss ss* ss ss}", "verdict", verdict_names[decisive->verdict],
                                 "metric", metric_catalog[answer->metric].name, "withheld",
                                 decisive->withheld, "a", subjects[0].name, "b", subjects[1].name);

    json_object_update_new(document, describe_pairing(&answer->comparison));
    describe_differences(answer, document);
    print_answer_json(document, answer->input, answer->notes);
}
