/* NeMo Evaluator: results.jsonl holds the runs, and an eval-*.json bundle beside it names their
 * model and benchmark. */
#include "daemon/logs/formats/atif.h"
#include "daemon/logs/formats/nemo/evaluator_files.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

static const char *const result_lines[] = {
    "problem_idx",
    "repeat",
    "reward",
    "scorer_rewards",
    "prompt type hash",
    "scoring_details.judge.error head=1",
    "scoring_details.judge.parse_error",
    "scoring_details.error_category",
    "scoring_details.method",
    "metadata.category",
    "tokens",
    "latency_ms",
    NULL,
};

/* What all results of one file share. */
struct results {
    json_t *common;
    json_t *shard_run_ids; /* see evaluator_shard_run_ids */
};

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

    if (pick(result, "scoring_details.judge.error") ||
        json_is_true(pick(result, "scoring_details.judge.parse_error"))) {
        put_ungraded(run, "excluded", "the judge failed");
        return true;
    }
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

/* A merged result is the run of the shard that it was copied from. */
static void put_identity(json_t *run, const struct results *results, const json_t *result)
{
    g_autofree char *repeat = pick_label(result, "repeat");
    g_autofree char *key =
        json_object_size(results->shard_run_ids) ? evaluator_result_key(result) : NULL;
    const char *shard = key ? json_text_at(results->shard_run_ids, key) : NULL;

    put(run, "task", pick(result, "problem_idx"));
    put(run, "question", pick(result, "prompt#"));
    put(run, "trial", pick(result, "repeat"));
    if (pick(run, "batch"))
        put_format(run, "id", "%s:%s", pick_text(run, "batch"), repeat);
    if (!shard)
        return;
    keep_as_former(run, "id");
    keep_as_former(run, "batch");
    put_format(run, "id", "%s:%s", shard, repeat);
    put_text(run, "batch", shard);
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

static bool read_result(struct reading *reading, const struct record *record, void *context)
{
    const struct results *results = context;
    const json_t *result = record->value;
    json_auto_t *run = json_copy(results->common);

    if (!pick(result, "problem_idx"))
        return reject_foreign(reading, record, "problem_idx");
    put_identity(run, results, result);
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

static void scan_results(struct reading *reading, struct results *results)
{
    g_autoptr(shape_t) shape = reading_shape(reading, "", result_lines);

    shape_add(shape, "trajectory", atif_lines);
    shape_add(shape, "trajectory[]", atif_lines);
    reading_shape_transcript(reading, shape, "", evaluator_transcript_lines);
    reading_shape_transcript(reading, shape, "trajectory", atif_transcript_lines);
    reading_shape_transcript(reading, shape, "trajectory[]", atif_transcript_lines);
    totals_keep_tasks(&reading->totals);
    reading_scan(reading, &(struct scan_plan){shape, read_result, results});
    reading_compare(reading, evaluator_headline(reading));
}

static void read_results(struct reading *reading)
{
    json_auto_t *bundle = evaluator_bundle(reading, "");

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
    evaluator_put_solver(reading, pick(common, "agent"), pick_text(common, "benchmark"));
    json_auto_t *shard_run_ids = evaluator_shard_run_ids(reading);
    if (pick(bundle, "config.n_shards") && !json_object_size(shard_run_ids))
        reading_notice(reading,
                       "merged results lie apart from their shards; read either them or the "
                       "shards, which would count as other runs");
    scan_results(reading, &(struct results){common, shard_run_ids});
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
        return path_has_sibling(start, "results.jsonl");
    return path_name_is(start->path, 0, LIST("full_config.yaml")) ||
           has_members(record, LIST("run_id", "config_hash", "sdk_version")) ||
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
