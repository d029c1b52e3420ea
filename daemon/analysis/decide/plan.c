#include "daemon/analysis/decide/plan.h"

#include "daemon/analysis/decide/notes.h"

static bool has_perturbed_runs(const struct subject *subject, enum metric metric)
{
    for (int c = CONDITION_BASELINE + 1; c < CONDITION_COUNT; c++) {
        if (metric_uses_condition(metric, c) && subject->assessment->runs_by_condition[c].total > 0)
            return true;
    }
    return false;
}

static void note_assumptions(const struct decision_input *input, const struct plan_request *request,
                             const struct plan *plan, GPtrArray *notes)
{
    const struct subject *subject = &input->subjects[0];
    const struct estimate *estimate = &subject->assessment->metrics[request->metric];
    const char *name = metric_catalog[request->metric].name;

    for (size_t i = 0; i < input->subject_count; i++) {
        const char *withheld =
            board_figure(input->board, input->subjects[i].place, NULL, request->metric).withheld;
        if (withheld)
            note(notes, "Take this plan as rough. Today %s would get no verdict: %s.", name,
                 withheld);
    }
    if (plan->assumed_other)
        note(notes,
             "The second agent is taken to vary as much as this one, and its results by "
             "task to correlate with this one's at %g. Name it with --against to measure that.",
             PLAN_ASSUMED_CORRELATION);
    if (plan->advice == PLAN_ENOUGH && request->goal == PLAN_HALF_WIDTH &&
        estimate->high - estimate->low > 2 * request->target)
        note(notes, "The reported interval, which gates use, is still wider than that: it "
                    "allows for how little a few tasks show of the variance.");
    if (metric_catalog[request->metric].inputs & INPUT_LABELS)
        note(notes, "People are taken to label the same share of the new runs. Labels on more of "
                    "today's runs narrow the interval too.");
    if (plan->advice == PLAN_MORE_TASKS)
        note(notes, "New tasks are taken to be like today's.");
    if (plan->advice != PLAN_ENOUGH && has_perturbed_runs(subject, request->metric))
        note(notes,
             "Runs, cost and time are those of the baseline. %s also needs the "
             "perturbed runs of each new task.",
             name);
    note_limits(notes, input->method, &subject->assessment->components, request->metric,
                estimate->tasks);
}

struct plan_answer *decide_plan(const struct decision_input *input, struct plan_request request,
                                struct error *err)
{
    const struct benchmark_samples *loaded = input->loaded;
    const struct subject *subject = &input->subjects[0];
    const struct subject *other = input->subject_count > 1 ? &input->subjects[1] : NULL;
    const struct metric_info *info = &metric_catalog[request.metric];

    if (!decision_input_needs_runs(input, err))
        return NULL;
    request.other = other ? other->sample : NULL;
    struct plan plan = plan_make(subject->sample, &request, input->method, loaded->bootstrap);
    if (plan.unmeasured) {
        error_set(err, ERR_USAGE, "no plan can be made for %s: %s", info->name, plan.unmeasured);
        return NULL;
    }

    struct plan_answer *answer = g_new(struct plan_answer, 1);
    *answer = (struct plan_answer){input, request, subject->assessment->metrics[request.metric],
                                   plan, g_ptr_array_new_with_free_func(g_free)};
    note_assumptions(input, &request, &plan, answer->notes);
    note_scope(answer->notes, input);
    return answer;
}

void plan_answer_free(struct plan_answer *answer)
{
    if (answer)
        g_ptr_array_unref(answer->notes);
    g_free(answer);
}
