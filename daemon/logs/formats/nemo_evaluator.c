/* NeMo Evaluator: results.jsonl holds the runs, and an eval-*.json bundle beside it names their
 * model and benchmark. */
#include "daemon/logs/formats/atif.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

static const char *const result_lines[] = {
    "problem_idx",
    "repeat",
    "reward",
    "scorer_rewards",
    "scoring_details.error_category",
    "scoring_details.method",
    "metadata.category",
    "tokens",
    "latency_ms",
    NULL,
};

static const char *const bundle_lines[] = {
    "run_id", "config_hash", "config", "benchmark.name", NULL,
};

static int compare_names(const void *a, const void *b)
{
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

/* Oldest first, as the names start with a time. */
static GPtrArray *bundle_names(const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *parent = path ? g_path_get_dirname(path) : NULL;
    g_autoptr(GDir) directory = parent ? g_dir_open(parent, 0, NULL) : NULL;
    const char *entry;

    while (directory && (entry = g_dir_read_name(directory))) {
        g_autofree char *name = path_name(entry, 0);
        if (g_pattern_match_simple("eval-*.json", name))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

/* Resuming writes the same results again under a new run_id, and leaves the earlier bundle. So
 * this is the first bundle of the latest configuration. */
static json_t *read_bundle(struct reading *reading)
{
    g_autoptr(GPtrArray) names = bundle_names(reading->path);
    json_t *chosen = NULL;

    for (guint i = 0; i < names->len; i++) {
        json_auto_t *bundle = read_beside(reading, names->pdata[i], bundle_lines);
        if (pick(bundle, "run_id") &&
            !json_equal(pick(bundle, "config_hash"), pick(chosen, "config_hash"))) {
            json_decref(chosen);
            chosen = json_incref(bundle);
        }
    }
    return chosen;
}

static json_t *common_fields(const json_t *bundle)
{
    json_t *run = json_object(), *agent = put_object(run, "agent");

    put_text(agent, "model", pick_text(bundle, "config.model"));
    put_members(put_object(agent, "settings"), pick(bundle, "config"),
                LIST("temperature", "top_p", "max_tokens", "system_prompt", "solver"));
    put_text(run, "benchmark", pick_text(bundle, "benchmark.name"));
    put_text(run, "batch", pick_text(bundle, "run_id"));
    return run;
}

static json_t *chosen_reward(const json_t *result, const char *wanted)
{
    if (!wanted || g_str_equal(wanted, "reward"))
        return json_object_get(result, "reward");
    g_autofree char *key = g_strconcat("scorer:", wanted, NULL);
    const json_t *rewards = pick(result, "scorer_rewards");
    return json_object_get(rewards, json_object_get(rewards, key) ? key : wanted);
}

/* A run that timed out may still have been verified; other failures get a reward of 0 unseen. */
static bool put_outcome(struct reading *reading, json_t *run, const json_t *result)
{
    const char *category = pick_text(result, "scoring_details.error_category");
    const char *wanted = reading->options->scorer;
    bool verified = !category || pick_number(result, "reward") > 0 ||
                    (g_str_equal(category, "solve_timeout") &&
                     !pick_is(result, "scoring_details.method", "solve_failed"));
    json_t *reward = chosen_reward(result, wanted);

    if (!verified || !pick(result, "reward")) {
        put_ungraded(run, "error", category ? category : "no reward");
        return true;
    }
    if (!reward)
        return refuse_reward(reading, pick(result, "scorer_rewards"));
    put(run, "score", reward);
    put_text(run, "reason", category);
    return true;
}

/* One trajectory, or an array of them. */
static void put_trajectories(json_t *run, const json_t *trajectories)
{
    for (size_t i = 0; i < MAX(json_array_size(trajectories), 1); i++) {
        const json_t *trajectory = json_array_get(trajectories, i) ?: trajectories;
        atif_add_actions(run, trajectory);
        atif_add_transcript(run, trajectory);
    }
}

static bool read_result(struct reading *reading, const struct record *record, void *common)
{
    const json_t *result = record->value;
    json_auto_t *run = json_copy(common);
    g_autofree char *repeat = pick_label(result, "repeat");

    if (!pick(result, "problem_idx"))
        return reject_foreign(reading, record, "problem_idx");
    put(run, "task", pick(result, "problem_idx"));
    put(run, "trial", pick(result, "repeat"));
    if (pick(run, "batch"))
        put_format(run, "id", "%s:%s", pick_text(run, "batch"), repeat);
    if (!put_outcome(reading, run, result))
        return false;
    put_trajectories(run, pick(result, "trajectory"));
    evaluator_put_transcript(run, result);
    if (pick_text(result, "metadata.category"))
        put(put_object(run, "tags"), "category", pick(result, "metadata.category"));
    add_resource(run, "tokens", pick_number(result, "tokens"));
    add_resource(run, "seconds", pick_number(result, "latency_ms") / 1000);
    return reading_emit(reading, run, result, record->line);
}

static void read_results(struct reading *reading)
{
    json_auto_t *bundle = read_bundle(reading);

    if (!bundle && !(reading->options->agent && reading->options->benchmark)) {
        reading_refuse(reading, "no eval-*.json lies beside these results to name their model and "
                                "benchmark; give --agent and --benchmark");
        return;
    }
    json_auto_t *common = common_fields(bundle);
    if (!bundle)
        put_text(common, "batch", reading->options->batch);
    if (!pick(common, "batch"))
        reading_notice(reading, "results without their eval-*.json do not say which evaluation "
                                "they are from; give its run_id as --batch");
    g_autoptr(shape_t) shape = reading_shape(reading, "", result_lines);
    shape_add(shape, "trajectory", atif_lines);
    shape_add(shape, "trajectory[]", atif_lines);
    reading_shape_transcript(reading, shape, "", evaluator_transcript_lines);
    reading_shape_transcript(reading, shape, "trajectory", atif_transcript_lines);
    reading_shape_transcript(reading, shape, "trajectory[]", atif_transcript_lines);
    reading_scan(reading, &(struct scan_plan){shape, read_result, common});
}

static bool recognises(const struct source_start *start)
{
    return has_members(start->record, LIST("problem_idx", "repeat", "reward"));
}

/* The logs that repeat the results are told by content too, for they would count as runs. */
static bool is_companion(const struct source_start *start)
{
    const json_t *record = start->record;

    if (path_name_is(start->path, 0,
                     LIST("inference_log.jsonl", "verified_log.jsonl", "model_traffic.jsonl")))
        return true;
    if (path_name_is(start->path, 0,
                     LIST("run_config.yaml", "runtime_stats.json", "failure_analysis.json")))
        return path_has_sibling(start->path, "results.jsonl");
    return has_members(record, LIST("run_id", "config_hash", "sdk_version")) ||
           has_members(record, LIST("_type", "config_hash")) ||
           has_members(record, LIST("problem_idx", "repeat", "step_id")) ||
           has_members(record, LIST("problem_idx", "repeat", "scoring_metadata")) ||
           has_members(record, LIST("problem_idx", "repeat", "seed_metadata"));
}

const struct format format_nemo_evaluator = {
    .name = "nemo-evaluator",
    .summary = "NeMo Evaluator results",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_results,
    .is_harness = true,
    .single_pass = true,
};
