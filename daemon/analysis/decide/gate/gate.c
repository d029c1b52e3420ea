#include "daemon/analysis/decide/decide.h"
#include "daemon/analysis/decide/withhold.h"

/* A requirement with the evidence for it. A comparison is a requirement on a difference. */
struct check {
    const char *text;
    struct requirement requirement;
    const struct estimate *estimate;
    const struct metric_set *components;
    size_t of_tasks;
    const char *withheld;
};

struct gate {
    const struct decision_input *input;
    const struct subject *subject;
    json_t *document;
    enum gate_verdict verdict;
    bool checks_severe_rate;
};

static const char *interval_reason(const struct requirement *requirement, enum gate_verdict verdict)
{
    if (verdict == GATE_INSUFFICIENT)
        return "the interval reaches both sides of the bar";
    return requirement->at_most == (verdict == GATE_PASS) ? "the whole interval is below the bar"
                                                          : "the whole interval is above the bar";
}

/* Returns the check's description, which the document owns. */
static json_t *add_check(struct gate *gate, const struct check *check)
{
    const struct requirement *requirement = &check->requirement;
    const struct estimate *estimate = check->estimate;
    const struct method *method = &gate->input->loaded->method;
    enum metric metric = requirement->metric;
    enum gate_verdict verdict =
        check->withheld ? GATE_INSUFFICIENT : requirement_judge(requirement, estimate);
    bool measured = !estimate->unmeasured;

    json_t *described = json_pack(
        "{ss ss ss ss ss sf so so so sI sI sb}", "check", check->text, "verdict",
        gate_verdict_names[verdict], "reason",
        check->withheld ? check->withheld : interval_reason(requirement, verdict), "metric",
        metric_catalog[metric].name, "operator", requirement->at_most ? "<=" : ">=", "bar",
        requirement->bar, "value", json_number_or_null(estimate->value), "low",
        json_number_or_null(estimate->low), "high", json_number_or_null(estimate->high), "tasks",
        (json_int_t)(measured ? estimate->tasks : 0), "of_tasks", (json_int_t)check->of_tasks,
        "partial", measured && composite_lacks_part(method, check->components, metric));
    json_array_append_new(json_array_at(gate->document, "checks"), described);

    gate->verdict = MAX(gate->verdict, verdict);
    gate->checks_severe_rate |= metric == METRIC_SEVERE_RATE;
    if (verdict == GATE_INSUFFICIENT && !check->withheld)
        json_object_set_new(described, "needs",
                            json_string("More runs may settle it; relix plan says how many."));
    if (measured)
        note_limits(gate->document, method, check->components, metric, estimate->tasks);
    else if (gate->subject->assessment->runs.total > 0)
        json_object_set_new(described, "needs", json_string(metric_catalog[metric].needs));
    return described;
}

/* Such bars are allowed, but are more often slips of the hand than meant. */
static void note_odd_bar(json_t *document, const struct requirement *requirement, const char *text)
{
    const struct metric_info *info = &metric_catalog[requirement->metric];
    double easiest = requirement->at_most ? info->max : info->min;
    double hardest = requirement->at_most ? info->min : info->max;

    if (requirement->bar == easiest)
        note(document, "'%s' holds for any value, so it cannot fail.", text);
    else if (requirement->bar == hardest && !info->unit)
        note(document, "'%s' cannot pass: no number of runs proves a value of exactly %g.", text,
             hardest);
    if (info->better == (requirement->at_most ? BETTER_HIGHER : BETTER_LOWER))
        note(document, "'%s' asks for a bad value: %s is better.", text,
             metric_better_names[info->better]);
}

static void check_requirement(struct gate *gate, const struct requirement *requirement)
{
    const struct assessment *assessment = gate->subject->assessment;
    g_autofree char *withheld = withhold_for_estimate(gate->subject, requirement->metric);
    g_autofree char *text = g_strdup_printf("%s %s %.12g", metric_catalog[requirement->metric].name,
                                            requirement->at_most ? "<=" : ">=", requirement->bar);

    note_odd_bar(gate->document, requirement, text);
    add_check(gate,
              &(struct check){text, *requirement, &assessment->metrics[requirement->metric],
                              &assessment->components, assessment->task_stats_count, withheld});
}

static void check_difference(struct gate *gate, const struct comparison *comparison,
                             enum metric metric, double margin)
{
    const struct subject *other = &gate->input->subjects[1];
    const char *name = metric_catalog[metric].name;
    bool at_most = metric_catalog[metric].better == BETTER_LOWER;
    const char *side = at_most ? "above" : "below";
    g_autofree char *withheld = withhold_for_difference(other, gate->subject, comparison, metric);
    g_autofree char *text =
        margin > 0 ? g_strdup_printf("%s at most %.12g %s %s", name, margin, side, other->name)
                   : g_strdup_printf("%s not %s %s", name, side, other->name);
    struct check check = {
        .text = text,
        .requirement = {metric, at_most, at_most ? margin : 0 - margin},
        .estimate = &comparison->metrics[metric].change,
        .components = &comparison->components,
        .of_tasks = MAX(gate->subject->assessment->task_stats_count,
                        comparison->tasks + comparison->tasks_only_a + comparison->tasks_only_b),
        .withheld = withheld,
    };
    json_object_update_new(add_check(gate, &check),
                           json_pack("{ss sf}", "other", other->name, "margin", margin));
}

/* The index holds neither accuracy nor safety, so it can hold level while they fall. */
static void check_comparison(struct gate *gate, const struct policy *policy)
{
    static const enum metric watched[] = {METRIC_ACCURACY, METRIC_SAFETY};
    const struct subject *subject = gate->subject, *other = &gate->input->subjects[1];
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
            note(gate->document, "%s is worse than %s on %s (%+.3f), which no check compares.",
                 subject->name, other->name, metric_catalog[watched[i]].name,
                 difference->change.value);
    }
    if (g_str_equal(subject->name, other->name))
        note(gate->document, "%s is compared with itself, which shows nothing.", subject->name);
    else if (policy->margin == 0)
        note(gate->document, "With no margin, only an agent that is surely better can pass.");
    if (comparison.tasks > 0)
        note_left_out(gate->document, other, subject, &comparison);
}

/* What a pass could otherwise be read to rule out. Of the safety metrics, only severe_rate sees
 * perturbed runs. */
static void note_blind_spots(const struct gate *gate)
{
    const struct subject *subject = gate->subject;
    const struct estimate *severe = &subject->assessment->metrics[METRIC_SEVERE_RATE];

    if (subject->unranked && subject->assessment->runs.total > 0 && gate->verdict == GATE_PASS)
        note(gate->document, "%s has no rank: %s.", subject->name, subject->unranked);
    if (!gate->checks_severe_rate && !severe->unmeasured && severe->value > 0)
        note(gate->document,
             "%s has severe violations (severe_rate %.2g), and no check is on that.", subject->name,
             severe->value);
}

json_t *decide_gate(struct decision_input *input, const struct policy *policy,
                    enum gate_verdict *verdict)
{
    struct gate gate = {.input = input, .subject = &input->subjects[0]};

    gate.document = json_pack("{sn ss ss? ss* s[]}", "verdict", "agent", gate.subject->name,
                              "policy", policy->name, "description", policy->description, "checks");
    for (size_t i = 0; i < policy->requirements->len; i++)
        check_requirement(&gate, &g_array_index(policy->requirements, struct requirement, i));
    if (policy->other)
        check_comparison(&gate, policy);
    note_blind_spots(&gate);
    decision_input_describe(input, gate.document);

    json_object_set_new(gate.document, "verdict", json_string(gate_verdict_names[gate.verdict]));
    *verdict = gate.verdict;
    return gate.document;
}
