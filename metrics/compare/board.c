#include "metrics/compare/board.h"

#include <math.h>

#include "metrics/compare/pairing.h"
#include "metrics/compare/profile_data.h"
#include "metrics/compare/sufficiency.h"
#include "metrics/measure/measure.h"

/* One agent. All but the selection is worked out when it is first needed. */
struct entrant {
    struct selection whole;
    size_t tasks;

    bool screened;
    char unranked[RANK_REASON_SIZE];
    struct metric_set components;
    struct run_counts runs, runs_by_condition[CONDITION_COUNT];

    struct profile *profile;
    struct evaluation *evaluation; /* for comparisons in which nothing has to be left out */
    struct metric_set evaluated;
};

struct board {
    const struct method *method;
    struct bootstrap *bootstrap;
    struct entrant *entrants;
    size_t count, most_tasks;
};

static const struct metric_set index_only = {.has[METRIC_RELIABILITY] = true};

struct board *board_new(const struct sample *const *samples, size_t count,
                        const struct method *method, struct bootstrap *bootstrap)
{
    struct board *board = g_new(struct board, 1);
    *board = (struct board){method, bootstrap, g_new0(struct entrant, count), count};
    for (size_t agent = 0; agent < count; agent++) {
        struct entrant *entrant = &board->entrants[agent];
        entrant->whole = selection_whole(samples[agent], method);
        for (size_t t = 0; t < entrant->whole.count; t++)
            entrant->tasks +=
                selection_outcomes(&entrant->whole, t, CONDITION_BASELINE).counted > 0;
        board->most_tasks = MAX(board->most_tasks, entrant->tasks);
    }
    return board;
}

void board_free(struct board *board)
{
    if (board == NULL)
        return;
    for (size_t agent = 0; agent < board->count; agent++) {
        selection_release(&board->entrants[agent].whole);
        profile_free(board->entrants[agent].profile);
        evaluation_free(board->entrants[agent].evaluation);
    }
    g_free(board->entrants);
    g_free(board);
}

/* The accuracy is rounded down, so that it never reads as the limit that it missed. */
static void explain_no_rank(const struct board *board, struct entrant *entrant, double accuracy)
{
    const struct method *method = board->method;
    char *out = entrant->unranked;
    size_t tasks = entrant->tasks;
    if (tasks < method->rank_min_tasks) {
        g_snprintf(out, RANK_REASON_SIZE, "it has %zu task%s, and a rank needs %zu", tasks,
                   tasks == 1 ? "" : "s", method->rank_min_tasks);
    } else if ((double)tasks < method->rank_min_task_share * (double)board->most_tasks - 1e-9) {
        g_snprintf(out, RANK_REASON_SIZE,
                   "it has %zu tasks, and a rank needs %g%% of the most complete agent's %zu",
                   tasks, 100 * method->rank_min_task_share, board->most_tasks);
    } else if (accuracy < method->rank_min_accuracy - ROUNDING) {
        g_snprintf(out, RANK_REASON_SIZE,
                   "its accuracy is %g, and a rank needs %g: an agent that always fails is "
                   "perfectly consistent",
                   floor(1000 * accuracy + 1e-9) / 1000, method->rank_min_accuracy);
    } else if (metric_set_size(&entrant->components) == 0) {
        g_strlcpy(out, "no component of the index is measured", RANK_REASON_SIZE);
    }
}

static struct entrant *screen(struct board *board, size_t agent)
{
    struct entrant *entrant = &board->entrants[agent];
    if (entrant->screened)
        return entrant;
    struct evaluation *estimates = evaluation_new(&entrant->whole, NULL, &index_only);
    const struct leaf *accuracy = &estimates->leaves[METRIC_ACCURACY];
    entrant->components = measure_components(estimates);
    explain_no_rank(board, entrant, accuracy->unmeasured == NULL ? accuracy->series[0] : NAN);
    evaluation_free(estimates);
    entrant->runs = selection_run_counts(&entrant->whole, SELECT_ANY);
    for (int c = 0; c < CONDITION_COUNT; c++)
        entrant->runs_by_condition[c] = selection_run_counts(&entrant->whole, c);
    entrant->screened = true;
    return entrant;
}

const char *board_unranked(struct board *board, size_t agent)
{
    const struct entrant *entrant = screen(board, agent);
    return entrant->unranked[0] != '\0' ? entrant->unranked : NULL;
}

static struct profile *own_profile(struct board *board, size_t agent)
{
    struct entrant *entrant = &board->entrants[agent];
    if (entrant->profile == NULL) {
        struct metric_set wanted = profile_metrics();
        struct evaluation *evaluation = evaluation_new(&entrant->whole, board->bootstrap, &wanted);
        entrant->profile = profile_of(evaluation, board_unranked(board, agent));
        evaluation_free(evaluation);
    }
    return entrant->profile;
}

struct profile *board_profile(struct board *board, size_t agent)
{
    return profile_share(own_profile(board, agent));
}

static double fair_index_difference(size_t a, size_t b, void *board)
{
    const struct entrant *entrants = ((struct board *)board)->entrants;
    struct selection_pair pair = selection_pair(&entrants[a].whole, &entrants[b].whole);
    double difference = NAN;
    if (pair.cut) {
        struct evaluation *of_a = evaluation_new(&pair.a, NULL, &index_only);
        struct evaluation *of_b = evaluation_new(&pair.b, NULL, &index_only);
        difference = pairing_index_difference(of_a, of_b);
        evaluation_free(of_a);
        evaluation_free(of_b);
    }
    selection_pair_release(&pair);
    return difference;
}

struct ranking *board_rank(struct board *board)
{
    g_autofree const struct profile **profiles = g_new(const struct profile *, board->count);
    for (size_t agent = 0; agent < board->count; agent++)
        profiles[agent] = own_profile(board, agent);
    return ranking_of_profiles(profiles, board->count, fair_index_difference, board);
}

static const struct evaluation *own_evaluation(struct board *board, size_t agent,
                                               const struct metric_set *wanted)
{
    struct entrant *entrant = &board->entrants[agent];
    if (entrant->evaluation == NULL || !metric_set_equal(&entrant->evaluated, wanted)) {
        evaluation_free(entrant->evaluation);
        entrant->evaluation = evaluation_new(&entrant->whole, board->bootstrap, wanted);
        entrant->evaluated = *wanted;
    }
    return entrant->evaluation;
}

static void compare_cut(const struct board *board, const struct selection_pair *pair,
                        const struct metric_set *wanted, struct comparison *out)
{
    struct evaluation *a = evaluation_new(&pair->a, board->bootstrap, wanted);
    struct evaluation *b = evaluation_new(&pair->b, board->bootstrap, wanted);
    pairing_compare(a, b, wanted, out);
    evaluation_free(a);
    evaluation_free(b);
}

static const char *why_withheld(const struct entrant *a, const struct entrant *b,
                                enum metric metric, const struct estimate *change)
{
    if (change->unmeasured != NULL)
        return NULL;
    if (metric == METRIC_RELIABILITY && (a->unranked[0] != '\0' || b->unranked[0] != '\0'))
        return "one of the two agents has no rank";
    if (change->tasks < SUFFICIENCY_MIN_TASKS)
        return "it rests on under 10 shared tasks";
    if (sufficiency_lost_runs(metric, &a->runs, a->runs_by_condition) != NULL ||
        sufficiency_lost_runs(metric, &b->runs, b->runs_by_condition) != NULL)
        return "over 10% of one agent's runs, in all or in a condition, are excluded";
    return isnan(change->se) ? "it rests on under two independent groups of tasks" : NULL;
}

void board_compare(struct board *board, size_t a, size_t b, const struct metric_set *wanted,
                   struct comparison *out)
{
    const struct entrant *of_a = screen(board, a), *of_b = screen(board, b);
    struct selection_pair pair = selection_pair(&of_a->whole, &of_b->whole);
    *out = (struct comparison){0};
    pairing_describe_tasks(&pair, out);
    if (pair.cut)
        compare_cut(board, &pair, wanted, out);
    else
        pairing_compare(own_evaluation(board, a, wanted), own_evaluation(board, b, wanted), wanted,
                        out);
    selection_pair_release(&pair);

    bool indexed = wanted->has[METRIC_RELIABILITY];
    for (int m = 0; m < METRIC_COUNT; m++) {
        bool shared = out->components.has[m] = indexed && out->components.has[m];
        out->components_only_a.has[m] = indexed && of_a->components.has[m] && !shared;
        out->components_only_b.has[m] = indexed && of_b->components.has[m] && !shared;
        out->metrics[m].withheld = why_withheld(of_a, of_b, m, &out->metrics[m].change);
        if (out->metrics[m].withheld != NULL)
            out->metrics[m].verdict = VERDICT_INCONCLUSIVE;
    }
}
