#include "daemon/analysis/decide/gate/gate_notes.h"

#include "daemon/analysis/decide/notes.h"

void gate_note_odd_bar(GPtrArray *notes, const struct requirement *requirement, const char *text)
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

static bool has_check_on(const struct gate_answer *gate, enum metric metric)
{
    for (size_t i = 0; i < gate->checks->len; i++) {
        const struct requirement *checked =
            &g_array_index(gate->checks, struct check, i).requirement;
        if (checked->metric == metric && !checked->slice)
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

void gate_note_limits(const struct gate_answer *gate)
{
    const struct subject *subject = &gate->input->subjects[0];

    if (gate->builds > 1)
        note(gate->notes,
             "This pools %zu builds of %s, of which %s is the latest. To judge that one alone, "
             "name %s@latest.",
             gate->builds, subject->name, gate->latest, subject->query.agent);
    if (gate->policy->looks > 1)
        note(gate->notes, "The intervals allow for asking up to %zu times as runs arrive.",
             gate->policy->looks);
    note_blind_spots(gate);
    note_other_agents(gate);
    note_scope(gate->notes, gate->input);
}
