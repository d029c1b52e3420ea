/* NeMo Gym rollouts: JSON Lines, one run a line, with failed attempts in a file beside them. */
#include "daemon/logs/formats/harness.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

static const char *const rollout_lines[] = {
    "agent_ref.name",
    "skills_ref.hash",
    "responses_create_params.model",
    "responses_create_params.temperature",
    "responses_create_params.top_p",
    "responses_create_params.max_output_tokens",
    "responses_create_params.max_tool_calls",
    "responses_create_params.reasoning",
    "responses_create_params.parallel_tool_calls",
    "responses_create_params.input type hash",
    "responses_create_params.tools[] type",
    "responses_create_params.metadata.dataset_name",
    "responses_create_params.metadata.instance_id",
    "responses_create_params.metadata.extra_body",
    "responses_create_params.metadata.chat_template_kwargs",
    "response hash",
    "response.model",
    "response.created_at",
    "response.usage.total_tokens",
    "response.output[].type",
    "response.output[].name",
    "response.output[][] as=response.output[]",
    "reward",
    "reward_components",
    "error_kind",
    "agent_run_time",
    "task_id",
    "problem_id",
    "instance_id",
    "task_idx",
    "_ng_task_index",
    "_ng_rollout_index",
    "_ng_rollout_id",
    "_ng_attempt_index",
    "_ng_failure_class",
    NULL,
};

static const char *model_of(const json_t *rollout)
{
    const char *const *paths = LIST("response.model", "responses_create_params.model");

    for (; *paths; paths++) {
        const char *model = pick_text(rollout, *paths);
        if (model && !g_strv_contains(LIST("model", "policy_model", "unknown"), model))
            return model;
    }
    return NULL;
}

/* A failed attempt has a made-up response, so its model is that of the rollouts beside it. */
static void put_agent(json_t *agent, const json_t *rollout, const json_t *finished)
{
    const json_t *params = pick(rollout, "responses_create_params");
    json_t *settings = put_object(agent, "settings");
    bool same_agent = finished && g_strcmp0(pick_text(finished, "agent_ref.name"),
                                            pick_text(rollout, "agent_ref.name")) == 0;

    put_text(agent, "scaffold", pick_text(rollout, "agent_ref.name"));
    put_text(agent, "model", model_of(same_agent ? finished : rollout));
    put_members(settings, params,
                LIST("temperature", "top_p", "max_output_tokens", "max_tool_calls"));
    put(settings, "reasoning_effort", pick(params, "reasoning.effort"));
    put_members(settings, pick(params, "metadata"), LIST("extra_body", "chat_template_kwargs"));
    if (json_is_false(pick(params, "parallel_tool_calls")))
        put(settings, "parallel_tool_calls", json_false());
    if (pick(rollout, "skills_ref.hash"))
        put(settings_since_format_1(agent), "skills", pick(rollout, "skills_ref.hash"));
}

static void put_task(json_t *run, const json_t *rollout)
{
    json_t *task = pick_first(rollout, LIST("task_id", "problem_id", "instance_id",
                                            "responses_create_params.metadata.instance_id",
                                            "_ng_task_index", "task_idx"));

    put(run, "task", task ? task : pick(rollout, "responses_create_params.input#"));
    put_text(run, "benchmark", pick_text(rollout, "responses_create_params.metadata.dataset_name"));
    if (task == pick(rollout, "_ng_task_index")) /* which is only a place in the input file */
        put(run, "question", pick(rollout, "responses_create_params.input#"));
}

static bool is_marked_as_retry(const json_t *rollout)
{
    return pick(rollout, "_ng_failure_class") || pick_number(rollout, "_ng_attempt_index") > 0;
}

/* Verifying a rollout again keeps its response, but drops the mark of a retry. */
static bool is_retried(struct reading *reading, const json_t *rollout, const char *place)
{
    g_autofree char *key = g_strconcat("retried\n", place, pick_text(rollout, "response#"), NULL);

    return reading_remember(reading, key, is_marked_as_retry(rollout) ? "" : NULL);
}

/* The attempts at one rollout differ in time, so they share an identity that leaves it out. */
static void put_identity(struct reading *reading, json_t *run, const json_t *rollout)
{
    g_autofree char *task = pick_label(rollout, "_ng_task_index");
    g_autofree char *trial = pick_label(rollout, "_ng_rollout_index");
    g_autofree char *time = pick_label(rollout, "response.created_at");
    g_autofree char *response = pick_label(rollout, "response#");
    bool timed = pick_number(rollout, "response.created_at") > 0;
    g_autofree char *place = g_strconcat(task, ":", trial, ":", NULL);

    put(run, "trial", pick(rollout, "_ng_rollout_index"));
    if (pick(rollout, "_ng_rollout_id"))
        put(run, "id", pick(rollout, "_ng_rollout_id"));
    else if (!*trial)
        put_text(run, "id", response);
    else if (!is_retried(reading, rollout, place))
        put_format(run, "id", "%s%s", place, timed ? time : response);
    else if (!is_marked_as_retry(rollout))
        put_format(put_object(run, "former"), "id", "%s%s", place, timed ? time : response);
    if (pick(run, "id") && timed)
        put(run, "finished_at", pick(rollout, "response.created_at"));
}

/* The judge or verifier failed, the task was skipped, or the worker was killed. */
static bool is_no_attempt(const char *failure_class)
{
    return failure_class && g_strv_contains(LIST("judge_failed", "verify_failed", "transient",
                                                 "skipped", "kill_shaped"),
                                            failure_class);
}

static bool put_outcome(struct reading *reading, json_t *run, const json_t *rollout)
{
    const char *wanted = reading->options->scorer;
    const json_t *components = pick(rollout, "reward_components");
    json_t *reward = pick(rollout, "reward");

    if (pick(rollout, "_ng_failure_class") || !reward) {
        const char *class = pick_text(rollout, "_ng_failure_class");
        put_ungraded(run, is_no_attempt(class) ? "excluded" : "error", class ? class : "no reward");
        return true;
    }
    if (wanted && !g_str_equal(wanted, "reward"))
        reward = json_object_get(components, wanted);
    if (!reward)
        return refuse_reward(reading, components);
    put(run, "score", reward);
    put_text(run, "reason", pick_text(rollout, "error_kind"));
    return true;
}

/* Some agents log the whole conversation again after each step; the last one holds all. */
static void put_actions(json_t *run, const json_t *rollout)
{
    json_t *output = pick(rollout, "response.output"), *item;
    json_t *last = last_of(output);
    json_auto_t *actions = json_array();
    size_t index;

    json_array_foreach (json_is_array(last) ? last : output, index, item) {
        if (pick_is(item, "type", "function_call") && pick_text(item, "name"))
            json_array_append(actions, pick(item, "name"));
    }
    if (json_array_size(actions) || json_array_size(pick(rollout, "responses_create_params.tools")))
        put(run, "actions", actions);
}

static bool read_rollout(struct reading *reading, const struct record *record, void *finished)
{
    const json_t *rollout = record->value;
    json_auto_t *run = json_object();

    if (!pick(rollout, "responses_create_params") && !pick(rollout, "_ng_failure_class"))
        return reject_foreign(reading, record, "responses_create_params");
    put_agent(put_object(run, "agent"), rollout, finished);
    put_task(run, rollout);
    put_identity(reading, run, rollout);
    if (!put_outcome(reading, run, rollout))
        return false;
    put_actions(run, rollout);
    gym_put_transcript(run, rollout);
    add_resource(run, "tokens", pick_number(rollout, "response.usage.total_tokens"));
    add_resource(run, "seconds", pick_number(rollout, "agent_run_time"));
    return reading_emit(reading, run, rollout, record->line);
}

/* For a file of failures, the first of the rollouts that it belongs to; else NULL. */
static json_t *first_finished_rollout(struct reading *reading)
{
    g_autofree char *rollouts = path_name_swapped(reading->path, "_failures.jsonl", ".jsonl");

    if (!rollouts)
        return NULL;
    return read_beside(reading, rollouts, rollout_lines);
}

/* The summary has an entry for each agent, and is compared if there is one. */
static void compare_with_summary(struct reading *reading)
{
    g_autofree char *name = path_name_swapped(reading->path, ".jsonl", "_aggregate_metrics.json");
    json_auto_t *agents =
        name && !reading->options->scorer
            ? read_lines_beside(reading, name, LIST("agent_metrics.mean/reward"), NULL)
            : NULL;

    if (json_array_size(agents) == 1)
        reading_compare(reading,
                        (struct headline){"a mean reward of",
                                          pick_number(last_of(agents), "agent_metrics.mean/reward"),
                                          NAN});
}

static void read_rollouts(struct reading *reading)
{
    json_auto_t *finished = first_finished_rollout(reading);
    scan_records(reading, rollout_lines, gym_transcript_lines, read_rollout, finished);
    compare_with_summary(reading);
}

static bool recognises(const struct source_start *start)
{
    return has_members(start->record, LIST("responses_create_params", "response", "reward")) ||
           pick(start->record, "_ng_failure_class");
}

/* Inputs are told by name too: the start of a long rollout looks just like one. */
static bool is_companion(const struct source_start *start)
{
    const json_t *record = start->record;
    g_autofree char *name = path_name(start->path, 0);

    return g_str_has_suffix(name, "_materialized_inputs.jsonl") ||
           g_str_has_suffix(name, "_reward_profiling.jsonl") ||
           has_members(record, LIST("agent_ref", "agent_metrics")) ||
           has_members(record, LIST("_ng_task_index", "mean/reward")) ||
           has_members(record, LIST("_ng_task_index", "verdict", "findings")) ||
           pick(record, "run.ignored_checks") ||
           (start->whole && pick(record, "responses_create_params") &&
            !pick_first(record, LIST("response", "reward", "_ng_failure_class")));
}

const struct format format_nemo_gym = {
    .name = "nemo-gym",
    .summary = "NeMo Gym rollouts",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_rollouts,
    .is_harness = true,
    .resumable = true,
};
