#include "daemon/analysis/samples/trajectories.h"

#include <string.h>

#include "daemon/base/digest.h"

/* The runs of one task with one outcome and the same actions. */
struct sequence {
    const char *task;
    bool success;
    struct digest digest;
    struct common_trajectory trajectory;
};

struct counting {
    GHashTable *sequences; /* a set */
    struct arena *arena;
};

bool trajectories_take(const struct run *run)
{
    return run->condition == CONDITION_BASELINE && run_status_is_measured(run->status) &&
           run->has_actions;
}

static struct digest digest_actions(const struct run *run)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < run->action_count; i++)
        g_string_append_c(g_string_append(names, run->actions[i].name), '\0');
    return digest_of(names->str, names->len);
}

static const char *const *first_actions(const struct run *run, struct arena *arena)
{
    size_t count = MIN(run->action_count, OVERVIEW_ACTIONS);
    const char **names = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = arena_text(arena, run->actions[i].name);
    return names;
}

static guint hash_sequence(const void *item)
{
    guint hash;
    memcpy(&hash, &((const struct sequence *)item)->digest, sizeof hash);
    return hash;
}

static gboolean sequences_are_equal(const void *one, const void *other)
{
    const struct sequence *a = one, *b = other;
    return a->success == b->success && strcmp(a->task, b->task) == 0 &&
           memcmp(&a->digest, &b->digest, sizeof a->digest) == 0;
}

static void count_run(const struct run *run, struct run_origin origin, void *context)
{
    struct counting *counting = context;
    (void)origin;
    if (!trajectories_take(run))
        return;
    struct sequence key = {run->task, run->success, digest_actions(run)};
    struct sequence *seen = g_hash_table_lookup(counting->sequences, &key);

    if (!seen) {
        key.task = arena_text(counting->arena, run->task);
        key.trajectory.length = run->action_count;
        key.trajectory.actions = first_actions(run, counting->arena);
        seen = g_memdup2(&key, sizeof key);
        g_hash_table_add(counting->sequences, seen);
    }
    seen->trajectory.runs++;
}

/* The digest breaks ties, so that the order of the runs does not show. */
static int commonest_first(const void *one, const void *other)
{
    const struct sequence *a = one, *b = other;
    if (a->trajectory.runs != b->trajectory.runs)
        return a->trajectory.runs > b->trajectory.runs ? -1 : 1;
    return memcmp(&a->digest, &b->digest, sizeof a->digest);
}

static struct common_trajectories first_of(const GList *sorted, const char *task, bool success,
                                           struct arena *arena)
{
    struct common_trajectory *items =
        ARENA_ARRAY(arena, struct common_trajectory, OVERVIEW_TRAJECTORIES);
    size_t count = 0;

    for (; sorted && count < OVERVIEW_TRAJECTORIES; sorted = sorted->next) {
        const struct sequence *sequence = sorted->data;
        if (sequence->success == success && strcmp(sequence->task, task) == 0)
            items[count++] = sequence->trajectory;
    }
    return (struct common_trajectories){items, count};
}

bool trajectories_find(PGconn *db, const struct run_query *query, struct flaky_task *tasks,
                       size_t count, struct arena *arena, struct error *err)
{
    json_auto_t *names = json_array();
    struct run_query of_tasks = {query->benchmark, query->agent, query->filter, names};
    g_autoptr(GHashTable) sequences =
        g_hash_table_new_full(hash_sequence, sequences_are_equal, g_free, NULL);

    for (size_t i = 0; i < count; i++)
        json_array_append_new(names, json_string(tasks[i].task));
    if (count > 0 &&
        !runs_each(db, &of_tasks, count_run, &(struct counting){sequences, arena}, err))
        return false;

    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(sequences), commonest_first);
    for (size_t i = 0; i < count; i++) {
        tasks[i].passing = first_of(sorted, tasks[i].task, true, arena);
        tasks[i].failing = first_of(sorted, tasks[i].task, false, arena);
    }
    return true;
}
