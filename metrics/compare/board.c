#include "metrics/compare/board_data.h"
#include "metrics/compare/sufficiency.h"
#include "metrics/measure/measure.h"

static const struct metric_set INDEX_ONLY = {.has[METRIC_RELIABILITY] = true};

static void free_view(void *item)
{
    struct view *view = item;
    g_strfreev(view->resources);
    selection_release(&view->selection);
    evaluation_free(view->evaluation);
    g_free(view);
}

struct board *board_new(const struct sample *const *samples, size_t count,
                        const struct method *method, struct bootstrap *bootstrap)
{
    struct board *board = g_new(struct board, 1);
    *board = (struct board){method,
                            bootstrap,
                            g_new(struct board_agent, count),
                            count,
                            g_string_chunk_new(1024),
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t agent = 0; agent < count; agent++) {
        board->agents[agent] = (struct board_agent){
            samples[agent], "one agent", .views = g_ptr_array_new_with_free_func(free_view)};
    }
    return board;
}

void board_free(struct board *board)
{
    if (board == NULL)
        return;
    for (size_t agent = 0; agent < board->count; agent++) {
        g_ptr_array_unref(board->agents[agent].views);
        profile_free(board->agents[agent].profile);
    }
    g_string_chunk_free(board->text);
    g_free(board->agents);
    g_free(board);
}

void board_name_agent(struct board *board, size_t agent, const char *name)
{
    board->agents[agent].name = g_string_chunk_insert(board->text, name);
}

static struct view *find_view(const struct board *board, size_t agent, const char *const *resources)
{
    GPtrArray *views = board->agents[agent].views;
    for (size_t i = 0; i < views->len; i++) {
        const char *const *known = (const char *const *)((struct view *)views->pdata[i])->resources;
        if (known != NULL && resources != NULL ? g_strv_equal(known, resources)
                                               : known == resources)
            return views->pdata[i];
    }
    struct view *view = g_new(struct view, 1);
    *view = (struct view){
        g_strdupv((char **)resources),
        selection_with_resources(board->agents[agent].sample, board->method, resources),
        .lock = PTHREAD_MUTEX_INITIALIZER};
    g_ptr_array_add(views, view);
    return view;
}

struct view *board_view(struct board *board, size_t agent, const char *const *resources)
{
    pthread_mutex_lock(&board->lock);
    struct view *view = find_view(board, agent, resources);
    pthread_mutex_unlock(&board->lock);
    return view;
}

const struct evaluation *board_evaluate(const struct board *board, struct view *view,
                                        const struct metric_set *wanted)
{
    struct metric_set leaves = composite_leaves_needed(wanted);
    pthread_mutex_lock(&view->lock);
    for (int m = 0; m < METRIC_COUNT && view->evaluation != NULL; m++) {
        if (leaves.has[m] && !view->evaluation->evaluated.has[m])
            g_clear_pointer(&view->evaluation, evaluation_free);
    }
    if (view->evaluation == NULL)
        view->evaluation = evaluation_new(&view->selection, board->bootstrap, wanted);
    pthread_mutex_unlock(&view->lock);
    return view->evaluation;
}

const char *board_keep_reason(struct board *board, char *reason)
{
    if (reason == NULL)
        return NULL;
    pthread_mutex_lock(&board->lock);
    const char *kept = g_string_chunk_insert_const(board->text, reason);
    pthread_mutex_unlock(&board->lock);
    g_free(reason);
    return kept;
}

static const char *why_unranked(struct board *board, const struct selection *selection,
                                struct metric_set *usable)
{
    struct evaluation *estimates = evaluation_new(selection, NULL, &INDEX_ONLY);
    const char *reason = board_keep_reason(board, sufficiency_for_rank(selection, estimates));
    *usable = measure_usable_leaves(estimates);
    evaluation_free(estimates);
    return reason;
}

/* Only an agent that has a rank sets the number of tasks that the others need. */
void board_screen(struct board *board)
{
    if (board->screened)
        return;
    g_autofree size_t *tasks = g_new0(size_t, board->count + 1);
    size_t most = 0;
    for (size_t i = 0; i < board->count; i++) {
        struct board_agent *agent = &board->agents[i];
        const struct selection *whole = &board_view(board, i, board->method->resources)->selection;
        agent->unranked = why_unranked(board, whole, &agent->usable);
        agent->components = composite_components(&agent->usable, board->method->weights);
        tasks[i] = selection_count_tasks(whole, INPUT_OUTCOME);
        most = agent->unranked == NULL ? MAX(most, tasks[i]) : most;
    }
    for (size_t i = 0; i < board->count; i++) {
        if (board->agents[i].unranked == NULL)
            board->agents[i].unranked =
                board_keep_reason(board, sufficiency_of_share(tasks[i], most, board->method));
    }
    board->screened = true;
}

const char *board_unranked(struct board *board, size_t agent)
{
    board_screen(board);
    return board->agents[agent].unranked;
}

const char *board_agent_withheld(struct board *board, size_t agent, const struct slice_name *slice,
                                 const struct selection *selection, enum metric metric)
{
    const char *name = board->agents[agent].name;
    char *reason = sufficiency_of_runs(selection, metric, name);
    if (reason != NULL || metric != METRIC_RELIABILITY)
        return board_keep_reason(board, reason);
    struct metric_set unused;
    const char *unranked = board_unranked(board, agent);
    if (unranked != NULL)
        reason = g_strdup_printf("%s has no rank: %s", name, unranked);
    else if (slice != NULL && (unranked = why_unranked(board, selection, &unused)) != NULL)
        reason = g_strdup_printf("in this slice %s would have no rank: %s", name, unranked);
    return board_keep_reason(board, reason);
}

const char *board_tasks_withheld(struct board *board, const struct evaluation *a,
                                 const struct evaluation *b, enum metric metric,
                                 const struct estimate *estimate)
{
    if (estimate->unmeasured != NULL)
        return board_keep_reason(board, g_strconcat("unmeasured, as ", estimate->unmeasured, NULL));
    return board_keep_reason(board, sufficiency_of_tasks(a, b, metric));
}

const char *slice_unmeasured(const struct slice_name *slice, enum metric metric)
{
    bool given = slice == NULL || slice->kind == SLICE_TAG || metric_catalog[metric].per_condition;
    return given ? NULL : "it is not given for one condition or variant";
}

static struct checked_figure check_figure(struct board *board, size_t agent,
                                          const struct slice_name *slice,
                                          const struct selection *selection, enum metric metric)
{
    struct metric_set wanted = {0};
    wanted.has[metric] = true;
    struct evaluation *evaluation = evaluation_new(selection, board->bootstrap, &wanted);
    const char *not_given = slice_unmeasured(slice, metric);
    struct checked_figure figure = {not_given ? estimate_unmeasured(not_given)
                                              : measure_estimate(evaluation, metric),
                                    measure_components(evaluation), selection->count};
    if (not_given == NULL)
        figure.withheld = board_agent_withheld(board, agent, slice, selection, metric);
    if (figure.withheld == NULL)
        figure.withheld = board_tasks_withheld(board, evaluation, NULL, metric, &figure.estimate);
    evaluation_free(evaluation);
    return figure;
}

struct checked_figure board_figure(struct board *board, size_t agent,
                                   const struct slice_name *slice, enum metric metric)
{
    const struct selection *whole = &board_view(board, agent, board->method->resources)->selection;
    if (slice == NULL)
        return check_figure(board, agent, NULL, whole, metric);
    struct selection part = selection_named(whole, slice);
    struct checked_figure figure = check_figure(board, agent, slice, &part, metric);
    selection_release(&part);
    return figure;
}
