/* Two agents of a board on equal terms. */
#include <math.h>

#include "metrics/compare/board_data.h"
#include "metrics/compare/pairing.h"
#include "metrics/measure/measure.h"

/* Side 0 is A, and side 1 is B. */
struct match {
    struct board *board;
    size_t agents[2];
    const struct slice_name *slice; /* may be NULL */
    struct view *views[2];
    struct selection slices[2];
    const struct selection *own[2]; /* each side's runs before they are paired */
    struct selection_pair pair;
    struct evaluation of[2];    /* its leaves belong to a view, or to `made` */
    struct evaluation *made[2]; /* may be NULL */
};

/* The resources are those that the two record, so that no third agent can move a verdict. */
static void find_views(struct match *match)
{
    struct board *board = match->board;
    const char *const *recorded[] = {sample_resources(board->agents[match->agents[0]].sample),
                                     sample_resources(board->agents[match->agents[1]].sample)};
    g_auto(GStrv) shared = method_shared_resources(recorded, 2);
    const char *const *resources = (const char *const *)shared;
    if (board->method->resources_pinned)
        resources = board->method->resources;
    else if (*recorded[0] == NULL && *recorded[1] == NULL)
        resources = NULL;
    for (int side = 0; side < 2; side++)
        match->views[side] = board_view(board, match->agents[side], resources);
}

static void match_start(struct match *match)
{
    find_views(match);
    for (int side = 0; side < 2; side++) {
        match->own[side] = &match->views[side]->selection;
        if (match->slice != NULL) {
            match->slices[side] = selection_named(match->own[side], match->slice);
            match->own[side] = &match->slices[side];
        }
    }
    match->pair = selection_pair(match->own[0], match->own[1]);
}

/* Of the leaves behind the wanted metrics, those that pairing changes. An uncounted task is no
 * shared one, but its excluded and its perturbed runs enter an agent's own figures. */
static struct metric_set changed_leaves(const struct match *match, const struct metric_set *wanted)
{
    const struct selection_pair *pair = &match->pair;
    unsigned changed = pair->changed | (pair->uncounted > 0 ? INPUT_JUDGED_ANYWHERE : 0);
    struct metric_set leaves = composite_leaves_needed(wanted);

    for (int m = 0; m < METRIC_COUNT; m++) {
        leaves.has[m] &= (metric_catalog[m].inputs & changed) != 0 ||
                         (metric_catalog[m].by_run_count && pair->unequal_runs > 0) ||
                         (m == METRIC_VALID_RATE && pair->uncounted > 0);
    }
    return leaves;
}

/* Most sides differ from their views in few leaves or none, and borrow the rest. */
static void evaluate_side(struct match *match, int side, const struct metric_set *wanted,
                          struct bootstrap *bootstrap)
{
    const struct selection_pair *pair = &match->pair;
    bool borrows = match->slice == NULL && !(pair->changed & INPUT_OUTCOME) &&
                   (side == 0 ? pair->only_a : pair->only_b) == 0;
    struct metric_set own = borrows ? changed_leaves(match, wanted) : *wanted;
    struct evaluation **made = &match->made[side];

    g_clear_pointer(made, evaluation_free);
    if (!borrows || metric_set_size(&own) > 0)
        *made = evaluation_new(side == 0 ? &pair->a : &pair->b, bootstrap, &own);
    match->of[side] = borrows ? *board_evaluate(match->board, match->views[side], wanted) : **made;
    for (int m = 0; m < METRIC_COUNT && borrows && *made != NULL; m++) {
        if (own.has[m])
            match->of[side].leaves[m] = (*made)->leaves[m];
    }
}

/* `bootstrap` is NULL when the estimates alone will do. */
static void match_evaluate(struct match *match, const struct metric_set *wanted,
                           struct bootstrap *bootstrap)
{
    evaluate_side(match, 0, wanted, bootstrap);
    evaluate_side(match, 1, wanted, bootstrap);
}

static void match_end(struct match *match)
{
    selection_pair_release(&match->pair);
    for (int side = 0; side < 2; side++) {
        selection_release(&match->slices[side]);
        evaluation_free(match->made[side]);
    }
}

static struct difference judge(const struct match *match, enum metric metric)
{
    const char *not_given = slice_unmeasured(match->slice, metric);
    struct difference difference = {estimate_unmeasured(not_given), NAN, NAN};
    if (not_given == NULL)
        difference = pairing_difference(&match->of[0], &match->of[1], metric);
    for (int side = 1; side >= 0 && not_given == NULL && difference.withheld == NULL; side--) {
        difference.withheld = board_agent_withheld(match->board, match->agents[side], match->slice,
                                                   match->own[side], metric);
    }
    if (difference.withheld == NULL)
        difference.withheld = board_tasks_withheld(match->board, &match->of[0], &match->of[1],
                                                   metric, &difference.change);
    if (difference.withheld != NULL)
        difference.verdict = VERDICT_INCONCLUSIVE;
    return difference;
}

static void describe_components(const struct match *match, struct comparison *out)
{
    struct metric_set usable = measure_shared_leaves(&match->of[0], &match->of[1]);
    const struct board_agent *agents = match->board->agents;
    out->components = composite_components(&usable, match->board->method->weights);
    board_screen(match->board);
    for (int m = 0; m < METRIC_COUNT && match->slice == NULL; m++) {
        bool shared = out->components.has[m];
        out->components_only_a.has[m] = agents[match->agents[0]].components.has[m] && !shared;
        out->components_only_b.has[m] = agents[match->agents[1]].components.has[m] && !shared;
    }
}

void board_compare_slice(struct board *board, size_t a, size_t b, const struct slice_name *slice,
                         const struct metric_set *wanted, struct comparison *out)
{
    struct match match = {board, {a, b}, slice};
    struct difference not_wanted = {estimate_unmeasured(METRIC_NOT_WANTED), NAN, NAN};
    match_start(&match);
    match_evaluate(&match, wanted, board->bootstrap);
    *out = (struct comparison){0};
    pairing_describe_tasks(&match.pair, out);
    for (int m = 0; m < METRIC_COUNT; m++)
        out->metrics[m] = wanted->has[m] ? judge(&match, m) : not_wanted;
    if (wanted->has[METRIC_RELIABILITY])
        describe_components(&match, out);
    match_end(&match);
}

void board_compare(struct board *board, size_t a, size_t b, const struct metric_set *wanted,
                   struct comparison *out)
{
    board_compare_slice(board, a, b, NULL, wanted, out);
}

struct lead board_lead(struct board *board, size_t a, size_t b, enum metric metric, double least)
{
    struct match match = {board, {b, a}};
    struct metric_set wanted = {0};
    wanted.has[metric] = true;
    match_start(&match);
    match_evaluate(&match, &wanted, NULL);
    double difference = pairing_value_difference(&match.of[0], &match.of[1], metric);
    struct lead lead = {(float)difference, VERDICT_INCONCLUSIVE};
    if (fabs(difference) > least) {
        match_evaluate(&match, &wanted, board->bootstrap);
        lead.verdict = judge(&match, metric).verdict;
    }
    match_end(&match);
    return lead;
}
