#include "daemon/analysis/decide/compare.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/decide/notes.h"

/* The index holds neither accuracy nor safety, so it can rise while they fall. */
static void note_other_verdicts(struct compare_answer *answer, enum verdict verdict)
{
    static const enum metric watched[] = {METRIC_RELIABILITY, METRIC_ACCURACY, METRIC_SAFETY,
                                          METRIC_SEVERE_RATE};
    const struct difference *differences = answer->comparison.metrics;
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    if (differences[answer->metric].verdict == verdict)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++) {
        if (differences[watched[i]].verdict == verdict)
            g_ptr_array_add(names, (char *)metric_catalog[watched[i]].name);
    }
    g_autofree char *list = names_join(names, METRIC_COUNT);
    if (*list)
        note(answer->notes, "The verdict is on %s alone: %s is %s on %s.",
             metric_catalog[answer->metric].name, answer->input->subjects[1].name,
             verdict_names[verdict], list);
}

struct compare_answer *decide_compare(struct decision_input *input, enum metric metric,
                                      struct error *err)
{
    const struct subject *a = &input->subjects[0], *b = &input->subjects[1];
    const struct metric_set all = metric_set_all();
    if (!decision_input_needs_runs(input, err))
        return NULL;

    struct compare_answer *answer = g_new(struct compare_answer, 1);
    *answer =
        (struct compare_answer){input, metric, .notes = g_ptr_array_new_with_free_func(g_free)};
    const struct comparison *comparison = &answer->comparison;
    const struct estimate *change = &comparison->metrics[metric].change;

    board_compare(input->board, a->place, b->place, &all, &answer->comparison);
    for (int m = 0; m < METRIC_COUNT; m++) {
        answer->partial.has[m] = !comparison->metrics[m].change.unmeasured &&
                                 composite_lacks_part(input->method, &comparison->components, m);
    }
    note_other_verdicts(answer, VERDICT_WORSE);
    note_other_verdicts(answer, VERDICT_BETTER);
    if (!change->unmeasured)
        note_limits(answer->notes, input->method, &comparison->components, metric, change->tasks);
    note_judges(answer->notes, input, metric);
    note_left_out(answer->notes, a, b, comparison);
    note_scope(answer->notes, input);
    return answer;
}

void compare_answer_free(struct compare_answer *answer)
{
    if (!answer)
        return;
    g_ptr_array_unref(answer->notes);
    g_free(answer);
}
