#include "daemon/analysis/compute/standings.h"

#include <pthread.h>

#include "daemon/analysis/diagnose/audit.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/base/digest.h"
#include "daemon/base/parallel.h"
#include "metrics/compare/board.h"
#include "metrics/pack.h"

struct computation {
    const struct benchmark_samples *loaded;
    struct standings *standings;
    struct result *results; /* in the samples' order */
    struct ranking *ranking;
    struct ranking *by_accuracy; /* NULL unless no agent has a rank on the index */
    const size_t *order;         /* of display */
    char *method_digest;
    const struct assessment_store *store;
    pthread_mutex_t store_mutex;
};

static void put_texts(GString *out, const char *const *texts)
{
    for (; texts && *texts; texts++)
        pack_put_text(out, *texts);
    pack_put_text(out, NULL);
}

/* All that an assessment depends on, apart from its sample. */
static char *digest_method(const struct method *method)
{
    g_autoptr(GString) inputs = g_string_new(NULL);

    pack_put_text(inputs, formula_version);
    pack_put_count(inputs, method->reference_runs);
    pack_put_count(inputs, method->replicates);
    pack_put_count(inputs, method->seed);
    for (int w = 0; w < WEIGHT_COUNT; w++)
        pack_put_real(inputs, method->weights[w]);
    pack_put_count(inputs, method->resources != NULL);
    put_texts(inputs, method->resources);
    put_texts(inputs, method->excluded_tasks);
    for (size_t i = 0; i < method->reference_count; i++) {
        pack_put_text(inputs, method->references[i].task);
        pack_put_real(inputs, method->references[i].optimum);
        pack_put_real(inputs, method->references[i].reference);
        pack_put_real(inputs, method->references[i].worst);
    }
    return digest_to_text(digest_of(inputs->str, inputs->len));
}

static bool find_assessment(struct computation *c, size_t agent, const char *key)
{
    pthread_mutex_lock(&c->store_mutex);
    bool found = c->store->find && c->store->find(c->loaded->agents[agent].name, key,
                                                  &c->results[agent], c->store->context);
    pthread_mutex_unlock(&c->store_mutex);
    return found;
}

static bool make_assessment(struct computation *c, size_t agent, const char *key, struct error *err)
{
    const struct benchmark_samples *loaded = c->loaded;
    struct assessment *assessment =
        assess(loaded->samples[agent], &loaded->method, loaded->bootstrap);
    g_autoptr(GBytes) breakdown = codec_encode(layout_breakdown, assessment);
    g_autoptr(GBytes) tasks = codec_encode(layout_tasks, assessment);
    struct encoded_detail detail = {breakdown, tasks, loaded->agents[agent].run_overview};
    struct result *result = &c->results[agent];

    *result = (struct result){loaded->agents[agent].name, loaded->benchmark};
    result_take_assessment(result, loaded->samples[agent], assessment);
    assessment_free(assessment);
    pthread_mutex_lock(&c->store_mutex);
    bool kept = c->store->keep(result, key, &detail, c->store->context, err);
    pthread_mutex_unlock(&c->store_mutex);
    return kept;
}

static struct pair compare_pair(const struct benchmark_samples *loaded, struct board *board,
                                size_t a, size_t b)
{
    struct metric_set wanted = metric_set_all();
    struct comparison comparison;

    board_compare(board, a, b, &wanted, &comparison);
    const struct difference *index = &comparison.metrics[METRIC_RELIABILITY];
    struct pair pair = {
        .a = loaded->agents[a].name,
        .b = loaded->agents[b].name,
        .tasks = comparison.tasks,
        .components = comparison.components,
        .verdict = index->verdict,
        .withheld = index->change.unmeasured ? index->change.unmeasured : index->withheld,
    };
    memcpy(pair.metrics, comparison.metrics, sizeof pair.metrics);
    return pair;
}

static bool is_always_compared(const struct benchmark_samples *loaded, size_t agent)
{
    return g_strv_contains((const char *const *)loaded->configured->always_compared,
                           loaded->agents[agent].name);
}

struct pairing {
    const struct computation *computation;
    GArray *agents; /* of size_t, two for each pair */
    struct pair *pairs;
};

static bool run_pair_job(size_t index, size_t worker, void *context, struct error *err)
{
    const struct pairing *pairing = context;
    const struct computation *c = pairing->computation;
    const size_t *agents = &g_array_index(pairing->agents, size_t, 2 * index);
    (void)worker, (void)err;

    pairing->pairs[index] = compare_pair(c->loaded, c->standings->board, agents[0], agents[1]);
    return true;
}

static bool compare_pairs(const struct computation *c, struct error *err)
{
    const size_t *order = c->order;
    g_autoptr(GArray) agents = g_array_new(FALSE, FALSE, sizeof(size_t));

    for (size_t i = 0; i < c->loaded->count; i++) {
        bool always = is_always_compared(c->loaded, order[i]);
        for (size_t j = i + 1; j < c->loaded->count; j++) {
            if (j < COMPARED_AGENTS || always || is_always_compared(c->loaded, order[j]))
                g_array_append_vals(agents, ((size_t[]){order[i], order[j]}), 2);
        }
    }
    struct pairing pairing = {c, agents, g_new(struct pair, agents->len / 2)};
    c->standings->comparisons.pair_count = agents->len / 2;
    c->standings->comparisons.pairs = pairing.pairs;
    return parallel_for(agents->len / 2, run_pair_job, &pairing, err);
}

static void rank_agents(struct computation *c)
{
    const struct benchmark_samples *loaded = c->loaded;
    struct board *board =
        board_new(loaded->samples, loaded->count, &loaded->method, loaded->bootstrap);

    c->standings->board = board;
    for (size_t i = 0; i < loaded->count; i++)
        board_name_agent(board, i, loaded->agents[i].name);
    c->ranking = board_rank(board);
    c->by_accuracy = c->ranking->group_count == 0 ? board_rank_by_accuracy(board) : NULL;
    c->order = (c->by_accuracy ?: c->ranking)->order;
    for (size_t i = 0; i < loaded->count; i++)
        c->standings->profiles[i] = board_profile(board, c->order[i]);
}

/* The first job is the longest, and only the second uses the arena. */
static bool run_job(size_t index, size_t worker, void *context, struct error *err)
{
    struct computation *c = context;
    (void)worker;
    if (index == 0) {
        rank_agents(c);
        return true;
    }
    if (index == 1)
        return audit_benchmark(c->loaded, &c->standings->diagnosis, c->standings->arena, err);
    size_t agent = index - 2;
    g_autofree char *key = g_strconcat(c->loaded->agents[agent].digest, c->method_digest, NULL);
    return find_assessment(c, agent, key) || make_assessment(c, agent, key, err);
}

/* The ranking may be NULL. */
static const char **list_beaten(const struct computation *c, const struct ranking *ranking,
                                size_t agent)
{
    size_t count = ranking ? ranking->count : 0;
    const char **beaten = ARENA_ARRAY(c->standings->arena, const char *, count), **next = beaten;

    for (size_t i = 0; i < count; i++) {
        if (ranking->surely_better[agent * count + c->order[i]])
            *next++ = c->loaded->agents[c->order[i]].name;
    }
    return beaten;
}

static void list_sure_leads(const struct computation *c)
{
    size_t count = c->loaded->count;
    struct sure_leads *leads = ARENA_ARRAY(c->standings->arena, struct sure_leads, count);

    for (size_t i = 0; i < count; i++) {
        size_t agent = c->order[i];
        leads[i] =
            (struct sure_leads){c->loaded->agents[agent].name, list_beaten(c, c->ranking, agent),
                                list_beaten(c, c->by_accuracy, agent)};
    }
    c->standings->comparisons.leads = leads;
    c->standings->comparisons.lead_count = count;
}

static void list_results(const struct computation *c)
{
    struct benchmark *benchmark = &c->standings->benchmark;
    struct result *results = ARENA_ARRAY(c->standings->arena, struct result, c->loaded->count);

    for (size_t i = 0; i < c->loaded->count; i++) {
        size_t agent = c->order[i];
        results[i] = c->results[agent];
        results[i].details = c->loaded->agents[agent].details;
        results[i].simulated = agent_is_simulated(&results[i].details);
        results[i].adjustments = benchmark->adjustments;
        results[i].resources = benchmark->resources;
        results[i].rank = c->ranking->ranks[agent];
        if (c->by_accuracy)
            results[i].accuracy_rank = c->by_accuracy->ranks[agent];
        benchmark->tasks = MAX(benchmark->tasks, results[i].tasks);
    }
    benchmark->agents = c->loaded->count;
    benchmark->results = (struct results){results, c->loaded->count};
    benchmark->trend =
        release_trend_fit(benchmark->results, (const struct profile *const *)c->standings->profiles,
                          c->standings->arena);
}

struct standings *standings_compute(const struct benchmark_samples *loaded,
                                    const struct assessment_store *store, struct error *err)
{
    struct standings *standings = g_new(struct standings, 1);
    g_autofree struct result *results = g_new(struct result, loaded->count);
    g_autofree char *digest = digest_method(&loaded->method);
    struct computation c = {
        loaded, standings, results, .method_digest = digest, store, PTHREAD_MUTEX_INITIALIZER};

    *standings = (struct standings){loaded->description, .arena = arena_new()};
    standings->profiles = ARENA_ARRAY(standings->arena, struct profile *, loaded->count);
    if (parallel_for(loaded->count + 2, run_job, &c, err) && compare_pairs(&c, err)) {
        list_results(&c);
        list_sure_leads(&c);
    } else {
        g_clear_pointer(&standings, standings_free);
    }
    ranking_free(c.ranking);
    ranking_free(c.by_accuracy);
    return standings;
}

void standings_free(struct standings *standings)
{
    if (!standings)
        return;
    for (struct profile **profile = standings->profiles; *profile; profile++)
        profile_free(*profile);
    g_free((struct pair *)standings->comparisons.pairs);
    board_free(standings->board);
    arena_free(standings->arena);
    g_free(standings);
}
