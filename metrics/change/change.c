#include "metrics/change/change.h"

#include <gsl/gsl_statistics_ulong.h>
#include <math.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/change/shift.h"

const enum metric watched_metrics[WATCHED_COUNT] = {METRIC_ACCURACY, METRIC_RELIABILITY,
                                                    METRIC_SEVERE_RATE, METRIC_VALID_RATE,
                                                    METRIC_COST_PER_RUN};

/* In standard errors. A build is a change if it lies `at_once` from its reference, or if the
 * builds' distances, each less `slack`, add up to `drift`. `make change-study` measures what they
 * give. */
struct limits {
    double at_once, slack, drift;
};
/* A fall in accuracy gets the largest share of the false alarms that are allowed. */
static const struct limits FOR_LOWER_ACCURACY = {3.1, 0.4, 5.5};
static const struct limits FOR_OTHER_CHANGES = {3.7, 0.6, 6.5};
static const double FOR_HALF_A_BUILD = 5;
/* Once one metric has moved, others that went the same way this far are listed with it. */
static const double FOR_LISTING = 2.6;

/* A build has its usual size at this share of the median of this many builds before it. */
static const double USUAL_SHARE = 0.95;
enum { USUAL_BUILDS = 5 };

struct change_monitor {
    struct method method;
    struct change_state state;
    GPtrArray *reference; /* of struct build_terms, oldest first */
};

struct metric_set metric_set_watched(void)
{
    struct metric_set set = {0};
    for (size_t i = 0; i < WATCHED_COUNT; i++)
        set.has[watched_metrics[i]] = true;
    return set;
}

enum build_progress build_progress(const size_t *runs, size_t builds)
{
    unsigned long earlier[USUAL_BUILDS];
    size_t count = MIN(builds - 1, USUAL_BUILDS);
    if (count == 0)
        return BUILD_COMPLETE;

    for (size_t i = 0; i < count; i++)
        earlier[i] = runs[builds - 2 - i];
    double usual = gsl_stats_ulong_median(earlier, 1, count), own = (double)runs[builds - 1];
    if (own >= USUAL_SHARE * usual)
        return BUILD_COMPLETE;
    return own >= usual / 2 ? BUILD_HALF_DONE : BUILD_STARTED;
}

struct change_monitor *change_monitor_new(const struct method *method, struct change_state state)
{
    struct change_monitor *monitor = g_new(struct change_monitor, 1);

    *monitor =
        (struct change_monitor){*method, state, g_ptr_array_new_with_free_func(build_terms_free)};
    /* Uncorrected, consistency would change with the number of runs alone. */
    if (method->reference_runs == 0)
        monitor->method.reference_runs = method_default().reference_runs;
    return monitor;
}

void change_monitor_free(struct change_monitor *monitor)
{
    g_ptr_array_unref(monitor->reference);
    g_free(monitor);
}

static void add_to_reference(struct change_monitor *monitor, struct build_terms *build)
{
    if (monitor->reference->len == CHANGE_MAX_REFERENCE)
        g_ptr_array_remove_index(monitor->reference, 0);
    g_ptr_array_add(monitor->reference, build);
    monitor->state.reference_builds = monitor->reference->len;
}

void change_monitor_recall(struct change_monitor *monitor, struct sample *build)
{
    add_to_reference(monitor, build_terms_new(build, &monitor->method));
}

/* Adds the distance to the running sum for one direction, and says whether either is past its
 * limit. */
static bool passes_limits(const struct limits *limits, double z, double *sum)
{
    *sum = fmax(0, *sum + z - limits->slack);
    return z >= limits->at_once || *sum >= limits->drift;
}

static struct metric_move move_of(enum metric metric, const struct shift *shift,
                                  enum build_progress progress, struct drift *drift)
{
    const struct limits *for_worse =
        metric == METRIC_ACCURACY ? &FOR_LOWER_ACCURACY : &FOR_OTHER_CHANGES;
    double difference = shift->after - shift->before;
    struct metric_move move = {
        .metric = metric,
        .before = shift->before,
        .after = shift->after,
        .low = difference - Z_95 * shift->se,
        .high = difference + Z_95 * shift->se,
        .tasks = shift->tasks,
    };

    if (progress != BUILD_COMPLETE) {
        move.verdict = shift->z >= FOR_HALF_A_BUILD ? VERDICT_WORSE : VERDICT_INCONCLUSIVE;
    } else if (shift->tasks > 0) {
        bool worse = passes_limits(for_worse, shift->z, &drift->worse);
        bool better = passes_limits(&FOR_OTHER_CHANGES, -shift->z, &drift->better);
        move.verdict = worse ? VERDICT_WORSE : better ? VERDICT_BETTER : VERDICT_INCONCLUSIVE;
        move.gradual =
            move.verdict && fabs(shift->z) < (worse ? for_worse : &FOR_OTHER_CHANGES)->at_once;
    }
    return move;
}

/* An agent that always fails is perfectly consistent, so its index says nothing. */
static bool has_telling_index(const struct change_monitor *monitor, const struct build_terms *build)
{
    const struct build_terms *last = monitor->reference->pdata[monitor->reference->len - 1];
    double least = monitor->method.rank_min_accuracy;
    return !(build->accuracy < least || last->accuracy < least);
}

static void list_tasks(const struct matched_builds *matched, struct build_change *change)
{
    for (size_t i = 0; i < change->move_count; i++) {
        const struct metric_move *move = &change->moves[i];
        size_t room = (CHANGE_MAX_TASKS - change->task_count) / (change->move_count - i);
        change->task_count += shift_list_tasks(matched, move->metric, move->verdict,
                                               change->tasks + change->task_count, room);
    }
}

static void compare(struct change_monitor *monitor, const struct build_terms *build,
                    enum build_progress progress, struct build_change *change)
{
    struct matched_builds *matched =
        matched_builds_new(build, monitor->reference, &monitor->method);
    struct shift shifts[WATCHED_COUNT] = {0};
    struct metric_move moves[WATCHED_COUNT];

    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        if (watched_metrics[i] != METRIC_RELIABILITY || has_telling_index(monitor, build))
            shifts[i] = shift_measure(matched, watched_metrics[i]);
        if (shifts[i].tasks > 0)
            change->compared_builds = monitor->reference->len;
        moves[i] = move_of(watched_metrics[i], &shifts[i], progress, &monitor->state.drifts[i]);
        if (moves[i].verdict != VERDICT_INCONCLUSIVE && change->verdict != VERDICT_WORSE)
            change->verdict = moves[i].verdict;
    }
    for (size_t i = 0; i < WATCHED_COUNT && change->verdict != VERDICT_INCONCLUSIVE; i++) {
        if ((change->verdict == VERDICT_WORSE ? shifts[i].z : -shifts[i].z) >= FOR_LISTING)
            moves[i].verdict = change->verdict;
        if (moves[i].verdict != VERDICT_INCONCLUSIVE)
            change->moves[change->move_count++] = moves[i];
    }
    list_tasks(matched, change);
    matched_builds_free(matched);
}

/* A change starts every metric afresh, so that its slower effects are not reported as changes of
 * their own. */
struct build_change change_monitor_look(struct change_monitor *monitor, struct sample *build,
                                        enum build_progress progress)
{
    struct build_terms *terms = build_terms_new(build, &monitor->method);
    struct build_change change = {.critical_runs = terms->critical_runs};

    if (progress != BUILD_STARTED && monitor->reference->len > 0)
        compare(monitor, terms, progress, &change);
    if (change.verdict != VERDICT_INCONCLUSIVE) {
        g_ptr_array_set_size(monitor->reference, 0);
        monitor->state = (struct change_state){0};
    }
    add_to_reference(monitor, terms);
    change.state = monitor->state;
    return change;
}
