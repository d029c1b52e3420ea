#include "daemon/analysis/samples/trajectories.h"

#include <string.h>

#include "daemon/base/digest.h"

bool trajectories_take(const struct run *run)
{
    return run->condition == CONDITION_BASELINE && run->status != RUN_EXCLUDED && run->has_actions;
}

static char *digest_actions(const struct run *run)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < run->action_count; i++)
        g_string_append_c(g_string_append(names, run->actions[i].name), '\0');
    return digest_to_text(digest_of(names->str, names->len));
}

static json_t *first_actions(const struct run *run)
{
    json_t *names = json_array();
    for (size_t i = 0; i < MIN(run->action_count, TRAJECTORY_ACTIONS_SHOWN); i++)
        json_array_append_new(names, json_string(run->actions[i].name));
    return names;
}

/* seen is {TASK: {"passing" or "failing": {DIGEST: TRAJECTORY}}}. */
static void count_run(const struct run *run, struct run_origin origin, void *seen)
{
    (void)origin;
    if (!trajectories_take(run))
        return;
    g_autofree char *digest = digest_actions(run);
    json_t *side =
        json_object_at(json_object_at(seen, run->task), run->success ? "passing" : "failing");

    if (!json_object_get(side, digest))
        json_object_set_new(side, digest,
                            json_pack("{si, sI, so}", "runs", 0, "length",
                                      (json_int_t)run->action_count, "actions",
                                      first_actions(run)));
    json_t *runs = json_object_get(json_object_get(side, digest), "runs");
    json_integer_set(runs, json_integer_value(runs) + 1);
}

/* The digest breaks ties, so that the order of the runs does not show. */
static const char *commonest(json_t *side)
{
    const char *digest, *best = NULL;
    double most = 0;
    json_t *trajectory;

    json_object_foreach (side, digest, trajectory) {
        double runs = json_number_at(trajectory, "runs");
        if (!best || runs > most || (runs == most && strcmp(digest, best) < 0)) {
            best = digest;
            most = runs;
        }
    }
    return best;
}

static json_t *take_commonest(json_t *side)
{
    json_t *shown = json_array();
    while (json_object_size(side) > 0 && json_array_size(shown) < TRAJECTORIES_SHOWN) {
        const char *digest = commonest(side);
        json_array_append(shown, json_object_get(side, digest));
        json_object_del(side, digest);
    }
    return shown;
}

json_t *trajectories_describe(PGconn *db, const struct run_query *query, struct error *err)
{
    json_auto_t *seen = json_object();
    if (json_array_size(query->tasks) > 0 && !runs_each(db, query, count_run, seen, err))
        return NULL;

    json_t *described = json_array(), *task;
    size_t i;
    json_array_foreach (query->tasks, i, task) {
        const json_t *sides = json_object_get(seen, json_string_value(task));
        json_array_append_new(
            described, json_pack("{sO, so, so}", "task", task, "passing",
                                 take_commonest(json_object_get(sides, "passing")), "failing",
                                 take_commonest(json_object_get(sides, "failing"))));
    }
    return described;
}
