#include "daemon/logs/formats/nemo/evaluator_files.h"

#include <string.h>

#include "daemon/logs/formats/paths.h"
#include "daemon/logs/json/yaml.h"

#define BUNDLES "eval-*.json" /* whose names start with a time */

/* Resuming writes the same results again under a new run_id, and leaves the earlier bundle. So
 * this is the first bundle of the latest configuration. */
json_t *evaluator_bundle(struct reading *reading, const char *directory)
{
    g_autoptr(GPtrArray) names = path_siblings(reading->start, directory, BUNDLES);
    json_t *chosen = NULL;

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *relative = g_build_filename(directory, names->pdata[i], NULL);
        json_auto_t *bundle = read_beside(
            reading, relative, LIST("run_id", "config_hash", "config", "benchmark.name"));
        if (pick(bundle, "run_id") &&
            !json_equal(pick(bundle, "config_hash"), pick(chosen, "config_hash"))) {
            json_decref(chosen);
            chosen = json_incref(bundle);
        }
    }
    return chosen;
}

struct headline evaluator_headline(struct reading *reading)
{
    g_autoptr(GPtrArray) names = path_siblings(reading->start, "", BUNDLES);
    json_auto_t *latest = names->len ? read_beside(reading, names->pdata[names->len - 1],
                                                   LIST("n_results", "benchmark.scores.*.value"))
                                     : NULL;
    const json_t *scores = reading->options->scorer ? NULL : pick(latest, "benchmark.scores");
    const char *name = pick(scores, "pass@1") ? "pass@1" : "mean_reward";

    return (struct headline){name, pick_number(pick(scores, name), "value"),
                             pick_number(latest, "n_results"), .errors_count = true,
                             .by_task = true};
}

static const char *const key_lines[] = {"problem_idx", "repeat",     "reward",
                                        "tokens",      "latency_ms", NULL};

char *evaluator_result_key(const json_t *result)
{
    GString *key = g_string_new(NULL);

    for (const char *const *member = key_lines; *member; member++) {
        g_autofree char *value = pick_label(result, *member);
        g_string_append_printf(key, "%s\n", value);
    }
    return g_string_free(key, FALSE);
}

static void add_shard(struct reading *reading, const char *directory, json_t *run_ids)
{
    g_autofree char *relative = g_build_filename(directory, "results.jsonl", NULL);
    json_auto_t *bundle = evaluator_bundle(reading, directory);
    json_auto_t *results = bundle ? read_lines_beside(reading, relative, key_lines, NULL) : NULL;
    size_t index;
    json_t *result;

    json_array_foreach (results, index, result) {
        g_autofree char *key = evaluator_result_key(result);
        put(run_ids, key, pick(bundle, "run_id"));
    }
}

/* <benchmark>/results.jsonl is merged from shard_<N>/<benchmark>/results.jsonl. */
json_t *evaluator_shard_run_ids(struct reading *reading)
{
    g_autoptr(GPtrArray) shards = path_siblings(reading->start, "..", "shard_*");
    g_autofree char *benchmark = path_name(reading->path, 1);
    json_t *run_ids = json_object();

    for (guint i = 0; i < shards->len; i++) {
        g_autofree char *directory = g_build_filename("..", shards->pdata[i], benchmark, NULL);
        add_shard(reading, directory, run_ids);
    }
    return run_ids;
}

static json_t *read_config(struct reading *reading)
{
    g_autofree char *above = path_name(reading->path, 2);
    const char *relative =
        g_str_has_prefix(above, "shard_") ? "../../full_config.yaml" : "../full_config.yaml";
    g_autofree char *text = read_text_beside(reading, relative);
    struct error err;
    json_t *config = text ? json_from_yaml(text, &err) : NULL;

    if (text && !config && !error_wrap(&err, "%s", relative))
        notice_damaged(reading, &err);
    return config;
}

/* The config may name a benchmark by an address that holds its name, such as skills://gsm8k. */
static const json_t *benchmark_entry(const json_t *entries, const char *benchmark)
{
    const json_t *entry, *found = NULL;
    size_t index, count = 0;

    json_array_foreach (entries, index, entry) {
        const char *name = pick_text(entry, "name") ?: "";
        if (g_str_equal(name, benchmark) || json_array_size(entries) == 1)
            return entry;
        found = strstr(name, benchmark) ? entry : found;
        count += found == entry;
    }
    return count == 1 ? found : NULL;
}

void evaluator_put_solver(struct reading *reading, json_t *agent, const char *benchmark)
{
    json_auto_t *config = read_config(reading);
    const json_t *entry = benchmark_entry(pick(config, "benchmarks"), benchmark ?: "");
    json_auto_t *solver = json_copy(pick(entry, "solver"));
    const json_t *service =
        json_object_get(pick(config, "services"), pick_text(solver, "service") ?: "");

    if (config && !entry && !reading->options->agent)
        reading_notice(reading,
                       "full_config.yaml does not show which solver ran %s, so different "
                       "solvers may be pooled; pass --agent to tell them apart",
                       benchmark ?: "a benchmark");
    json_object_del(solver, "service");
    if (pick_is(solver, "type", "simple")) /* the default */
        json_object_del(solver, "type");
    json_t *settings = settings_since_format_1(agent);
    put(settings, "solver", solver);
    put(settings, "generation", pick(service, "generation"));
}
