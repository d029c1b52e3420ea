#include "daemon/analysis/samples/trajectories.h"

#include <string.h>

#include "daemon/base/digest.h"

/* The runs of a side that take the same actions. */
struct sequence {
    struct digest digest;
    struct common_trajectory trajectory;
};

/* The runs of one task with one outcome. Both tables are sets. */
struct side {
    GHashTable *sequences;
    GHashTable *actions; /* all that any of the runs takes */
};

struct counting {
    const struct flaky_task *tasks;
    struct side (*sides)[2]; /* of each task: failing, passing */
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
    return memcmp(&a->digest, &b->digest, sizeof a->digest) == 0;
}

static struct side *side_of(const struct counting *counting, const struct run *run)
{
    size_t task = 0;
    while (!g_str_equal(counting->tasks[task].task, run->task))
        task++;
    return &counting->sides[task][run->success];
}

static void count_run(const struct run *run, struct run_origin origin, void *context)
{
    struct counting *counting = context;
    (void)origin;
    if (!trajectories_take(run))
        return;
    struct side *side = side_of(counting, run);
    struct sequence key = {digest_actions(run)};
    struct sequence *seen = g_hash_table_lookup(side->sequences, &key);

    if (!seen) {
        key.trajectory.length = run->action_count;
        key.trajectory.actions = first_actions(run, counting->arena);
        seen = g_memdup2(&key, sizeof key);
        g_hash_table_add(side->sequences, seen);
        for (size_t i = 0; i < run->action_count; i++) {
            if (!g_hash_table_contains(side->actions, run->actions[i].name))
                g_hash_table_add(side->actions, g_strdup(run->actions[i].name));
        }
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

static struct common_trajectories commonest_of(const struct side *side, const struct side *opposite,
                                               struct arena *arena)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(side->sequences), commonest_first);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    struct common_trajectory *items =
        ARENA_ARRAY(arena, struct common_trajectory, OVERVIEW_TRAJECTORIES);
    size_t count = 0;

    for (const GList *each = sorted; each && count < OVERVIEW_TRAJECTORIES; each = each->next) {
        items[count] = ((const struct sequence *)each->data)->trajectory;
        for (const char *const *action = items[count++].actions; *action; action++) {
            if (!g_hash_table_contains(opposite->actions, *action) &&
                !g_ptr_array_find(own, *action, NULL))
                g_ptr_array_add(own, (char *)*action);
        }
    }
    return (struct common_trajectories){items, count, arena_texts(arena, own)};
}

static struct side side_new(void)
{
    return (struct side){g_hash_table_new_full(hash_sequence, sequences_are_equal, g_free, NULL),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void side_clear(struct side *side)
{
    g_hash_table_unref(side->sequences);
    g_hash_table_unref(side->actions);
}

bool trajectories_find(PGconn *db, const struct run_query *query, struct flaky_task *tasks,
                       size_t count, struct arena *arena, struct error *err)
{
    json_auto_t *names = json_array();
    struct run_query of_tasks = *query;
    struct side sides[OVERVIEW_FLAKY_TASKS][2];

    of_tasks.tasks = names;
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(names, json_string(tasks[i].task));
        sides[i][false] = side_new();
        sides[i][true] = side_new();
    }
    bool read = count == 0 ||
                runs_each(db, &of_tasks, count_run, &(struct counting){tasks, sides, arena}, err);
    for (size_t i = 0; i < count; i++) {
        tasks[i].passing = commonest_of(&sides[i][true], &sides[i][false], arena);
        tasks[i].failing = commonest_of(&sides[i][false], &sides[i][true], arena);
        side_clear(&sides[i][false]);
        side_clear(&sides[i][true]);
    }
    return read;
}
