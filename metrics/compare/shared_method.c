#include "metrics/compare/shared_method.h"

#include <math.h>

#include "metrics/compare/board_data.h"

/* An agent with too little for resource_consistency, as when one stray run records a resource, has
 * no say. NULL when none has. */
static char **resources_of_ranked(struct board *board)
{
    g_autofree const char *const **recorded = g_new(const char *const *, board->count + 1);
    size_t count = 0;
    for (const struct board_agent *a = board->agents; a < board->agents + board->count; a++) {
        if (a->unranked == NULL && a->usable.has[METRIC_RESOURCE_CONSISTENCY])
            recorded[count++] = sample_resources(a->sample);
    }
    return count > 0 ? method_shared_resources(recorded, count) : NULL;
}

static char **resources_if_alike(const struct sample *const *samples, size_t count)
{
    g_auto(GStrv) alike = g_new0(char *, 1);
    for (size_t i = 0; i < count; i++) {
        const char *const *recorded = sample_resources(samples[i]);
        g_auto(GStrv) own = method_shared_resources(&recorded, 1);
        if (*own == NULL)
            continue;
        if (*alike != NULL && !g_strv_equal((const char *const *)alike, (const char *const *)own))
            return g_new0(char *, 1);
        g_strfreev(alike);
        alike = g_steal_pointer(&own);
    }
    return g_steal_pointer(&alike);
}

/* A score means nothing against its own agent's worst, so where no agent has a rank, all count. */
static void find_worst_scores(struct shared_method *shared, const struct board *board)
{
    bool any_ranked = false;
    for (size_t a = 0; a < board->count; a++)
        any_ranked |= board->agents[a].unranked == NULL;
    for (size_t i = 0; i < shared->method.reference_count; i++) {
        struct task_reference *task = &shared->references[i];
        task->worst = NAN;
        for (const struct board_agent *a = board->agents; a < board->agents + board->count; a++) {
            if (a->unranked == NULL || !any_ranked)
                task->worst = sample_worst_score(a->sample, task->task, task->optimum, task->worst);
        }
    }
}

struct shared_method *shared_method_new(const struct method *configured,
                                        const struct sample *const *samples, size_t count)
{
    struct shared_method *shared = g_new0(struct shared_method, 1);
    struct board *board = board_new(samples, count, configured, NULL);
    board_screen(board);
    shared->method = *configured;
    shared->method.resources_pinned = configured->resources != NULL;
    shared->resources = configured->resources != NULL ? g_strdupv((char **)configured->resources)
                                                      : resources_of_ranked(board);
    shared->method.resources = (const char *const *)shared->resources;
    if (shared->resources == NULL)
        shared->resources = resources_if_alike(samples, count);
    shared->method.references = shared->references =
        g_memdup2(configured->references, configured->reference_count * sizeof *shared->references);
    find_worst_scores(shared, board);
    board_free(board);
    return shared;
}

void shared_method_free(struct shared_method *shared)
{
    if (shared == NULL)
        return;
    g_strfreev(shared->resources);
    g_free(shared->references);
    g_free(shared);
}
