#include "daemon/analysis/decide/gate/gate.h"

#include "daemon/analysis/decide/gate/gate_notes.h"
#include "daemon/analysis/decide/gate/pooled_builds.h"
#include "daemon/analysis/decide/gate/slice_choice.h"
#include "daemon/analysis/decide/notes.h"
#include "daemon/analysis/number_text.h"
#include "metrics/measure/unmeasured.h"

/* The index holds neither, so it can stay level while they fall. */
static const enum metric basics[] = {METRIC_ACCURACY, METRIC_SEVERE_RATE};

struct gate {
    struct gate_answer *answer;
    struct decision_input *input;
    /* The checks' board, whose intervals allow for the policy's looks. What can only hold a gate
     * back is asked of the input's board, since a wider interval would let more pass there. */
    struct board *board;
    struct pooled_builds pooled;
    const char *latest_is_worse; /* on one of the basics: the sentence that says so, or NULL */
};

/* A check's runs, before it is judged. */
struct checked_runs {
    const struct slice_name *slice; /* NULL for all */
    struct slice_name named;
    struct metric_set components;
    const char *withheld; /* why no interval could give a verdict, or NULL */
};

static const char *interval_reason(const struct requirement *requirement, enum gate_verdict verdict)
{
    if (verdict == GATE_INSUFFICIENT)
        return "the interval reaches both sides of the bar";
    return requirement->at_most == (verdict == GATE_PASS) ? "the whole interval is below the bar"
                                                          : "the whole interval is above the bar";
}

/* NULL unless the latest build is surely worse than the others that are pooled with it. */
static const char *latest_is_worse(const struct gate *gate, const struct requirement *requirement,
                                   const struct slice_name *slice)
{
    struct difference found = pooled_builds_difference(&gate->pooled, slice, requirement->metric);
    if (found.verdict != VERDICT_WORSE)
        return NULL;

    g_autofree char *measure = requirement_spell_measure(requirement);
    int places = number_places(requirement->metric, fmax(found.a, found.b));
    return arena_printf(
        gate->input->arena,
        "the latest of %zu pooled builds, %s, is surely worse than the rest on %s (%s against %s)",
        gate->pooled.count, gate->pooled.latest, measure,
        number_fixed(found.b, places, NUMBER_PLAIN).text,
        number_fixed(found.a, places, NUMBER_PLAIN).text);
}

/* Pooled runs say little of an agent that has just become worse. */
static void hold_for_latest(const struct gate *gate, struct check *check,
                            const struct slice_name *slice)
{
    const char *reason = gate->latest_is_worse ?: latest_is_worse(gate, &check->requirement, slice);
    if (!reason)
        return;
    check->verdict = GATE_INSUFFICIENT;
    check->reason = reason;
    check->needs = arena_printf(gate->input->arena, "To judge that build, name %s@latest.",
                                gate->input->subjects[0].query.agent);
}

/* Judges a check that has its requirement and its estimate. */
static void add_check(struct gate *gate, struct check check, const struct checked_runs *runs)
{
    const struct decision_input *input = gate->input;
    struct gate_answer *answer = gate->answer;
    enum metric metric = check.requirement.metric;

    check.verdict =
        runs->withheld ? GATE_INSUFFICIENT : requirement_judge(&check.requirement, &check.estimate);
    check.reason = arena_text(input->arena,
                              runs->withheld ?: interval_reason(&check.requirement, check.verdict));
    if (check.verdict == GATE_INSUFFICIENT && !runs->withheld)
        check.needs = metric_catalog[metric].inputs & INPUT_LABELS
                          ? "More labels may settle it; draw them with relix agreement --sample N "
                            "--unlabelled."
                          : "More runs may settle it; relix plan says how many.";
    if (check.verdict != GATE_FAIL && !runs->withheld)
        hold_for_latest(gate, &check, runs->slice);
    if (check.estimate.unmeasured) {
        g_autofree char *advice =
            unmeasured_advice(metric, check.estimate.unmeasured, input->method->resources);
        check.estimate.tasks = 0;
        if (input->subjects[0].assessment->runs.total > 0 &&
            (runs->slice || !check.requirement.slice))
            check.needs = arena_text(input->arena, advice);
    } else {
        check.partial = composite_lacks_part(input->method, &runs->components, metric);
        note_limits(answer->notes, input->method, &runs->components, metric, check.estimate.tasks);
        note_judges(answer->notes, input, metric);
    }
    answer->verdict = MAX(answer->verdict, check.verdict);
    g_array_append_val(answer->checks, check);
}

/* Returns false, having added the check as insufficient, where the agent lacks the slice. */
static bool choose_runs(struct gate *gate, struct check *check, struct checked_runs *runs)
{
    const struct assessment *assessment = gate->input->subjects[0].assessment;
    struct error lack;

    *runs = (struct checked_runs){0};
    if (!check->requirement.slice)
        return true;
    if (slice_choose(assessment, &check->requirement, &runs->named, &lack)) {
        runs->slice = &runs->named;
        return true;
    }
    runs->withheld = arena_text(gate->input->arena, lack.message);
    check->estimate = (struct estimate){runs->withheld, NAN, NAN, NAN, NAN};
    check->of_tasks = assessment->task_stats_count;
    add_check(gate, *check, runs);
    return false;
}

static void check_requirement(struct gate *gate, const struct requirement *requirement)
{
    g_autofree char *measure = requirement_spell_measure(requirement);
    struct check check = {arena_printf(gate->input->arena, "%s %s %.12g", measure,
                                       requirement->at_most ? "<=" : ">=", requirement->bar),
                          *requirement};
    struct checked_runs runs;

    gate_note_odd_bar(gate->answer->notes, requirement, check.text);
    if (!choose_runs(gate, &check, &runs))
        return;
    struct checked_figure figure =
        board_figure(gate->board, gate->input->subjects[0].place, runs.slice, requirement->metric);
    check.estimate = figure.estimate;
    check.of_tasks = figure.of_tasks;
    runs.components = figure.components;
    runs.withheld = figure.withheld;
    add_check(gate, check, &runs);
}

static void check_difference(struct gate *gate, struct board *board, struct requirement compared,
                             double margin)
{
    const struct subject *subject = &gate->input->subjects[0], *other = &gate->input->subjects[1];
    g_autofree char *measure = requirement_spell_measure(&compared);
    struct metric_set wanted = {0};
    struct comparison comparison;
    struct checked_runs runs;

    compared.at_most = metric_catalog[compared.metric].better == BETTER_LOWER;
    compared.bar = compared.at_most ? margin : 0 - margin;
    const char *side = compared.at_most ? "above" : "below";
    const char *text =
        margin > 0 ? arena_printf(gate->input->arena, "%s at most %.12g %s %s", measure, margin,
                                  side, other->name)
                   : arena_printf(gate->input->arena, "%s not %s %s", measure, side, other->name);
    struct check check = {text, compared, other->name, margin};
    if (!choose_runs(gate, &check, &runs))
        return;

    wanted.has[compared.metric] = true;
    board_compare_slice(board, other->place, subject->place, runs.slice, &wanted, &comparison);
    check.estimate = comparison.metrics[compared.metric].change;
    check.of_tasks = MAX(runs.slice ? 0 : subject->assessment->task_stats_count,
                         comparison.tasks + comparison.tasks_only_a + comparison.tasks_only_b);
    runs.components = comparison.components;
    runs.withheld = comparison.metrics[compared.metric].withheld;
    add_check(gate, check, &runs);
}

static bool is_compared(const struct policy *policy, enum metric metric)
{
    for (size_t i = 0; i < policy->compared->len; i++) {
        const struct requirement *compared =
            &g_array_index(policy->compared, struct requirement, i);
        if (compared->metric == metric && !compared->slice)
            return true;
    }
    return false;
}

/* Where the agent is surely worse on what no check compares, the basics get a check that fails. */
static void look_beyond_checks(struct gate *gate, const struct comparison *comparison)
{
    static const enum metric watched[] = {METRIC_ACCURACY, METRIC_SAFETY, METRIC_SEVERE_RATE};
    const struct subject *subjects = gate->input->subjects;
    const struct policy *policy = gate->answer->policy;

    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++) {
        const struct difference *difference = &comparison->metrics[watched[i]];
        if (difference->verdict != VERDICT_WORSE || is_compared(policy, watched[i]))
            continue;
        bool fails = policy->guards_basics && watched[i] != METRIC_SAFETY;
        if (fails)
            check_difference(gate, gate->input->board, (struct requirement){watched[i]}, 0);
        note(gate->answer->notes, "%s is worse than %s on %s (%+.3f), which %s.", subjects[0].name,
             subjects[1].name, metric_catalog[watched[i]].name, difference->change.value,
             fails ? "fails whatever the margin, unless --metric names it" : "no check compares");
    }
}

static void note_uncompared_safety(const struct gate *gate, const struct estimate *change)
{
    const struct estimate *own = &gate->input->subjects[0].assessment->metrics[METRIC_SEVERE_RATE];
    if (gate->answer->policy->guards_basics && change->unmeasured && !own->unmeasured)
        note(gate->answer->notes, "severe_rate could not be compared, as %s.", change->unmeasured);
}

static void check_comparison(struct gate *gate)
{
    const struct subject *subject = &gate->input->subjects[0], *other = &gate->input->subjects[1];
    const struct policy *policy = gate->answer->policy;
    struct metric_set wanted = {
        .has = {[METRIC_ACCURACY] = true, [METRIC_SAFETY] = true, [METRIC_SEVERE_RATE] = true}};
    GPtrArray *notes = gate->answer->notes;
    struct comparison whole;

    for (size_t i = 0; i < policy->compared->len; i++)
        check_difference(gate, gate->board, g_array_index(policy->compared, struct requirement, i),
                         policy->margin);
    wanted.has[METRIC_RELIABILITY] = is_compared(policy, METRIC_RELIABILITY);
    board_compare(gate->input->board, other->place, subject->place, &wanted, &whole);
    look_beyond_checks(gate, &whole);
    note_uncompared_safety(gate, &whole.metrics[METRIC_SEVERE_RATE].change);
    if (g_str_equal(subject->name, other->name))
        note(notes, "%s is compared with itself, which shows nothing.", subject->name);
    else if (policy->margin == 0)
        note(notes, "With no margin, only an agent that is surely better can pass.");
    if (whole.tasks > 0)
        note_left_out(notes, other, subject, &whole);
}

static void run_checks(struct gate *gate)
{
    const struct decision_input *input = gate->input;
    const struct policy *policy = gate->answer->policy;
    struct bootstrap *bootstrap =
        bootstrap_for_looks(input->benchmark, input->method, policy->looks);

    gate->board = decision_input_new_board(input, bootstrap);
    for (size_t i = 0; i < G_N_ELEMENTS(basics) && !gate->latest_is_worse; i++)
        gate->latest_is_worse = latest_is_worse(gate, &(struct requirement){basics[i]}, NULL);
    for (size_t i = 0; i < policy->requirements->len; i++)
        check_requirement(gate, &g_array_index(policy->requirements, struct requirement, i));
    if (policy->other)
        check_comparison(gate);
    board_free(gate->board);
    bootstrap_free(bootstrap);
}

struct gate_answer *decide_gate(struct decision_input *input, const struct policy *policy,
                                struct error *err)
{
    struct gate gate = {.input = input};

    if (pooled_builds_load(input, &gate.pooled, err)) {
        gate.answer = g_new(struct gate_answer, 1);
        *gate.answer = (struct gate_answer){
            .input = input,
            .policy = policy,
            .builds = gate.pooled.count,
            .latest = gate.pooled.latest,
            .checks = g_array_new(FALSE, FALSE, sizeof(struct check)),
            .notes = g_ptr_array_new_with_free_func(g_free),
        };
        run_checks(&gate);
        gate_note_limits(gate.answer);
    }
    pooled_builds_clear(&gate.pooled);
    return gate.answer;
}

void gate_answer_free(struct gate_answer *answer)
{
    if (!answer)
        return;
    g_array_unref(answer->checks);
    g_ptr_array_unref(answer->notes);
    g_free(answer);
}
