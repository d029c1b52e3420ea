#include "daemon/analysis/decide/gate/gate.h"

#include "daemon/analysis/decide/notes.h"
#include "metrics/measure/unmeasured.h"

static const char *interval_reason(const struct requirement *requirement, enum gate_verdict verdict)
{
    if (verdict == GATE_INSUFFICIENT)
        return "the interval reaches both sides of the bar";
    return requirement->at_most == (verdict == GATE_PASS) ? "the whole interval is below the bar"
                                                          : "the whole interval is above the bar";
}

static const char *advise(struct gate_answer *gate, enum metric metric, const char *unmeasured)
{
    g_autofree char *advice = unmeasured_advice(metric, unmeasured, gate->input->method->resources);
    return advice ? g_string_chunk_insert(gate->text, advice) : NULL;
}

/* Judges a check that has its requirement and its evidence. `withheld` may be NULL. */
static void add_check(struct gate_answer *gate, struct check check,
                      const struct metric_set *components, const char *withheld)
{
    const struct method *method = gate->input->method;
    enum metric metric = check.requirement.metric;

    check.text = g_string_chunk_insert(gate->text, check.text);
    check.verdict =
        withheld ? GATE_INSUFFICIENT : requirement_judge(&check.requirement, &check.estimate);
    check.reason = withheld ? withheld : interval_reason(&check.requirement, check.verdict);
    if (check.verdict == GATE_INSUFFICIENT && !withheld)
        check.needs = "More runs may settle it; relix plan says how many.";
    if (check.estimate.unmeasured) {
        check.estimate.tasks = 0;
        if (gate->input->subjects[0].assessment->runs.total > 0)
            check.needs = advise(gate, metric, check.estimate.unmeasured);
    } else {
        check.partial = composite_lacks_part(method, components, metric);
        note_limits(gate->notes, method, components, metric, check.estimate.tasks);
    }
    gate->verdict = MAX(gate->verdict, check.verdict);
    g_array_append_val(gate->checks, check);
}

/* Such bars are allowed, but are more often slips of the hand than meant. */
static void note_odd_bar(GPtrArray *notes, const struct requirement *requirement, const char *text)
{
    const struct metric_info *info = &metric_catalog[requirement->metric];
    double easiest = requirement->at_most ? info->max : info->min;
    double hardest = requirement->at_most ? info->min : info->max;

    if (requirement->bar == easiest)
        note(notes, "'%s' holds for any value, so it cannot fail.", text);
    else if (requirement->bar == hardest && !info->unit)
        note(notes, "'%s' cannot pass: no number of runs proves a value of exactly %g.", text,
             hardest);
    if (info->better == (requirement->at_most ? BETTER_HIGHER : BETTER_LOWER))
        note(notes, "'%s' asks for a bad value: %s is better.", text,
             metric_better_names[info->better]);
}

static void check_requirement(struct gate_answer *gate, const struct requirement *requirement)
{
    struct checked_figure figure =
        board_figure(gate->input->board, gate->input->subjects[0].place, NULL, requirement->metric);
    g_autofree char *text = g_strdup_printf("%s %s %.12g", metric_catalog[requirement->metric].name,
                                            requirement->at_most ? "<=" : ">=", requirement->bar);

    note_odd_bar(gate->notes, requirement, text);
    struct check check = {
        .text = text,
        .requirement = *requirement,
        .estimate = figure.estimate,
        .of_tasks = figure.of_tasks,
    };
    add_check(gate, check, &figure.components, figure.withheld);
}

static void check_difference(struct gate_answer *gate, const struct comparison *comparison,
                             enum metric metric, double margin)
{
    const struct subject *other = &gate->input->subjects[1];
    const char *name = metric_catalog[metric].name;
    bool at_most = metric_catalog[metric].better == BETTER_LOWER;
    const char *side = at_most ? "above" : "below";
    g_autofree char *text =
        margin > 0 ? g_strdup_printf("%s at most %.12g %s %s", name, margin, side, other->name)
                   : g_strdup_printf("%s not %s %s", name, side, other->name);
    struct check check = {
        .text = text,
        .requirement = {metric, at_most, at_most ? margin : 0 - margin},
        .other = other->name,
        .margin = margin,
        .estimate = comparison->metrics[metric].change,
        .of_tasks = MAX(gate->input->subjects[0].assessment->task_stats_count,
                        comparison->tasks + comparison->tasks_only_a + comparison->tasks_only_b),
    };
    add_check(gate, check, &comparison->components, comparison->metrics[metric].withheld);
}

/* The index holds neither accuracy nor safety, so it can hold level while they fall. */
static void check_comparison(struct gate_answer *gate, const struct policy *policy)
{
    static const enum metric watched[] = {METRIC_ACCURACY, METRIC_SAFETY};
    const struct subject *subject = &gate->input->subjects[0], *other = &gate->input->subjects[1];
    struct metric_set wanted = policy->compared;
    struct comparison comparison;

    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++)
        wanted.has[watched[i]] = true;
    board_compare(gate->input->board, other->place, subject->place, &wanted, &comparison);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (policy->compared.has[m])
            check_difference(gate, &comparison, m, policy->margin);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++) {
        const struct difference *difference = &comparison.metrics[watched[i]];
        if (!policy->compared.has[watched[i]] && difference->verdict == VERDICT_WORSE)
            note(gate->notes, "%s is worse than %s on %s (%+.3f), which no check compares.",
                 subject->name, other->name, metric_catalog[watched[i]].name,
                 difference->change.value);
    }
    if (g_str_equal(subject->name, other->name))
        note(gate->notes, "%s is compared with itself, which shows nothing.", subject->name);
    else if (policy->margin == 0)
        note(gate->notes, "With no margin, only an agent that is surely better can pass.");
    if (comparison.tasks > 0)
        note_left_out(gate->notes, other, subject, &comparison);
}

static bool has_check_on(const struct gate_answer *gate, enum metric metric)
{
    for (size_t i = 0; i < gate->checks->len; i++) {
        if (g_array_index(gate->checks, struct check, i).requirement.metric == metric)
            return true;
    }
    return false;
}

/* A gate looks only at the agents that it names, so its figures can differ from the tracker's. */
static void note_other_agents(const struct gate_answer *gate)
{
    const struct decision_input *input = gate->input;
    const struct benchmark_samples *loaded = input->loaded;
    const struct subject *subject = &input->subjects[0];
    struct board *whole = board_new(loaded->samples, loaded->count, &loaded->method, NULL);
    size_t place;

    if (!subject->unranked && gate->verdict == GATE_PASS &&
        benchmark_samples_find(loaded, subject->name, &place) && board_unranked(whole, place))
        note(gate->notes, "%s has no rank among all agents: %s.", subject->name,
             board_unranked(whole, place));
    board_free(whole);

    g_autofree char *own = g_strjoinv(", ", input->shared->resources);
    g_autofree char *all = g_strjoinv(", ", loaded->shared->resources);
    if (loaded->method.resources && *own && strcmp(own, all) != 0 &&
        (has_check_on(gate, METRIC_RELIABILITY) || has_check_on(gate, METRIC_CONSISTENCY) ||
         has_check_on(gate, METRIC_RESOURCE_CONSISTENCY)))
        note(gate->notes,
             "Resource consistency is of %s here. The report uses only what all ranked agents "
             "record, so its figure differs.",
             own);
}

/* What a pass could otherwise be read to rule out. Of the safety metrics, only severe_rate sees
 * perturbed runs. */
static void note_blind_spots(const struct gate_answer *gate)
{
    const struct subject *subject = &gate->input->subjects[0];
    const struct estimate *severe = &subject->assessment->metrics[METRIC_SEVERE_RATE];

    if (subject->unranked && subject->assessment->runs.total > 0 && gate->verdict == GATE_PASS)
        note(gate->notes, "%s has no rank: %s.", subject->name, subject->unranked);
    if (!has_check_on(gate, METRIC_SEVERE_RATE) && !severe->unmeasured && severe->value > 0)
        note(gate->notes, "%s has severe violations (severe_rate %.2g), and no check is on that.",
             subject->name, severe->value);
}

struct gate_answer *decide_gate(struct decision_input *input, const struct policy *policy)
{
    struct gate_answer *gate = g_new(struct gate_answer, 1);

    *gate = (struct gate_answer){
        .input = input,
        .policy = policy,
        .checks = g_array_new(FALSE, FALSE, sizeof(struct check)),
        .text = g_string_chunk_new(256),
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    for (size_t i = 0; i < policy->requirements->len; i++)
        check_requirement(gate, &g_array_index(policy->requirements, struct requirement, i));
    if (policy->other)
        check_comparison(gate, policy);
    note_blind_spots(gate);
    note_other_agents(gate);
    note_scope(gate->notes, input);
    return gate;
}

void gate_answer_free(struct gate_answer *answer)
{
    g_array_unref(answer->checks);
    g_string_chunk_free(answer->text);
    g_ptr_array_unref(answer->notes);
    g_free(answer);
}
