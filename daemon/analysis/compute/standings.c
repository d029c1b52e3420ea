#include "daemon/analysis/compute/standings.h"

#include <pthread.h>

#include "daemon/analysis/describe.h"
#include "daemon/analysis/releases.h"
#include "daemon/base/digest.h"
#include "daemon/base/parallel.h"
#include "metrics/compare/board.h"

/* All that an assessment depends on, apart from its sample. */
static char *digest_method(const struct benchmark_samples *loaded)
{
    const struct method *method = &loaded->method;
    json_auto_t *inputs =
        json_pack("[iiIOOO]", method->reference_runs, method->replicates, (json_int_t)method->seed,
                  json_object_get(loaded->description, "resources"),
                  json_object_get(loaded->description, "weights"),
                  json_object_get(loaded->description, "excluded_tasks"));

    for (size_t i = 0; i < method->reference_count; i++) {
        const struct task_reference *r = &method->references[i];
        json_array_append_new(inputs, json_pack("[sffo]", r->task, r->optimum, r->reference,
                                                json_number_or_null(r->worst)));
    }
    return digest_json(inputs);
}

struct standings *standings_new(const struct benchmark_samples *loaded)
{
    g_autofree char *method = digest_method(loaded);
    struct standings *standings = g_new(struct standings, 1);

    *standings = (struct standings){loaded, g_new0(struct standing, loaded->count)};
    for (size_t i = 0; i < loaded->count; i++)
        standings->agents[i].key = g_strconcat(loaded->agents[i].digest, method, NULL);
    return standings;
}

void standings_free(struct standings *standings)
{
    for (size_t i = 0; i < standings->loaded->count; i++) {
        struct standing *agent = &standings->agents[i];
        g_free(agent->key);
        json_decref(agent->summary);
        g_free(agent->detail);
        g_free(agent->task_stats);
        g_clear_pointer(&agent->profile, profile_free);
    }
    g_clear_pointer(&standings->ranking, ranking_free);
    json_decref(standings->overview);
    g_free(standings->comparisons);
    g_free(standings->agents);
    g_free(standings);
}

static void assess_agent(const struct benchmark_samples *loaded, size_t place,
                         struct standing *agent)
{
    struct assessment *assessment =
        assess(loaded->samples[place], &loaded->method, loaded->bootstrap);
    json_auto_t *detail = describe_detail(assessment);

    agent->summary = describe_summary(assessment);
    agent->detail = json_to_text(detail);
    agent->task_stats = describe_task_stats(assessment);
    assessment_free(assessment);
}

static json_t *describe_pair(const struct benchmark_samples *loaded, struct board *board, size_t a,
                             size_t b)
{
    struct metric_set wanted = metric_set_headline();
    struct comparison comparison;
    json_t *metrics = json_object();

    board_compare(board, a, b, &wanted, &comparison);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!comparison.metrics[m].change.unmeasured)
            json_object_set_new(metrics, metric_catalog[m].name,
                                describe_difference(&comparison.metrics[m]));
    }
    const struct difference *index = &comparison.metrics[METRIC_RELIABILITY];
    return json_pack("{ss, ss, sI, so, ss, ss*, so}", "a", loaded->agents[a].name, "b",
                     loaded->agents[b].name, "tasks", (json_int_t)comparison.tasks, "components",
                     describe_metric_set(&comparison.components), "verdict",
                     verdict_names[index->verdict], "withheld",
                     index->withheld ? index->withheld : index->change.unmeasured, "metrics",
                     metrics);
}

static bool is_always_compared(const struct benchmark_samples *loaded, size_t agent)
{
    const json_t *section = json_object_get(loaded->settings, "benchmark");
    return json_array_has_text(json_object_get(section, "always_compare"),
                               loaded->agents[agent].name);
}

static json_t *describe_pairs(const struct benchmark_samples *loaded, struct board *board,
                              const size_t *order)
{
    json_t *pairs = json_array();
    for (size_t i = 0; i < loaded->count; i++) {
        bool always = is_always_compared(loaded, order[i]);
        for (size_t j = i + 1; j < loaded->count; j++) {
            if (j < STANDINGS_COMPARED || always || is_always_compared(loaded, order[j]))
                json_array_append_new(pairs, describe_pair(loaded, board, order[i], order[j]));
        }
    }
    return pairs;
}

static json_t *describe_surely_better(const struct benchmark_samples *loaded,
                                      const struct ranking *ranking)
{
    json_t *described = json_object();
    for (size_t i = 0; i < loaded->count; i++) {
        size_t a = ranking->order[i];
        json_t *beaten = json_array_at(described, loaded->agents[a].name);
        for (size_t j = 0; j < loaded->count; j++) {
            if (ranking->surely_better[a * loaded->count + ranking->order[j]])
                json_array_append_new(beaten, json_string(loaded->agents[ranking->order[j]].name));
        }
    }
    return described;
}

static void set_side_by_side(struct standings *standings)
{
    const struct benchmark_samples *loaded = standings->loaded;
    struct board *board =
        board_new(loaded->samples, loaded->count, &loaded->method, loaded->bootstrap);

    standings->ranking = board_rank(board);
    for (size_t i = 0; i < loaded->count; i++)
        standings->agents[i].profile = board_profile(board, i);
    json_auto_t *comparisons =
        json_pack("{so, so}", "pairs", describe_pairs(loaded, board, standings->ranking->order),
                  "surely_better", describe_surely_better(loaded, standings->ranking));
    standings->comparisons = json_to_text(comparisons);
    board_free(board);
}

struct computation {
    struct standings *standings;
    standing_made *made;
    void *context;
    pthread_mutex_t telling;
};

/* The first job is the longest. */
static bool run_job(size_t index, size_t worker, void *context, struct error *err)
{
    struct computation *computation = context;
    struct standings *standings = computation->standings;
    (void)worker;
    if (index == 0)
        set_side_by_side(standings);
    if (index == 0 || standings->agents[index - 1].summary)
        return true;
    assess_agent(standings->loaded, index - 1, &standings->agents[index - 1]);
    pthread_mutex_lock(&computation->telling);
    bool told = !computation->made || computation->made(index - 1, computation->context, err);
    pthread_mutex_unlock(&computation->telling);
    return told;
}

static json_t *describe_result(const struct standings *standings, size_t place)
{
    const struct benchmark_samples *loaded = standings->loaded;
    const struct sampled_agent *agent = &loaded->agents[place];
    bool simulated = agent_is_simulated(agent->details);
    json_t *result = json_pack("{ss, ss, sO, sb, sO}", "agent", agent->name, "benchmark",
                               loaded->benchmark, "details", agent->details, "simulated", simulated,
                               "adjustments", json_object_get(loaded->description, "adjustments"));

    describe_rank(result, &standings->ranking->ranks[place]);
    json_object_update(result, standings->agents[place].summary);
    return result;
}

static json_t *describe_overview(const struct standings *standings)
{
    const struct benchmark_samples *loaded = standings->loaded;
    g_autofree const struct profile **profiles = g_new(const struct profile *, loaded->count);
    json_t *results = json_array(), *benchmark = json_copy(loaded->description);
    double tasks = 0;

    for (size_t i = 0; i < loaded->count; i++) {
        size_t place = standings->ranking->order[i];
        json_array_append_new(results, describe_result(standings, place));
        profiles[i] = standings->agents[place].profile;
        tasks = fmax(tasks, json_number_at(standings->agents[place].summary, "tasks"));
    }
    json_object_update_new(benchmark, json_pack("{sI, sI, so}", "agents", (json_int_t)loaded->count,
                                                "tasks", (json_int_t)tasks, "trend",
                                                releases_trend(results, profiles)));
    return json_pack("{so, so}", "benchmark", benchmark, "results", results);
}

bool standings_compute(struct standings *standings, standing_made *made, void *context,
                       struct error *err)
{
    struct computation computation = {standings, made, context, PTHREAD_MUTEX_INITIALIZER};
    if (!parallel_for(standings->loaded->count + 1, run_job, &computation, err))
        return false;
    standings->overview = describe_overview(standings);
    return true;
}
