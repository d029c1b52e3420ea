/* tau2-bench results: one file of all simulations, or results.json beside simulations/<id>.json. */
#include <string.h>

#include "daemon/logs/formats/harness.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"
#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/value.h"

static const double reward_tolerance = 1e-6; /* the harness's own */

static const char *const header_lines[] = {"timestamp",
                                           "tasks[] type",
                                           "info.num_trials",
                                           "info.max_steps",
                                           "info.max_errors",
                                           "info.speech_complexity",
                                           "info.audio_native_config",
                                           "info.retrieval_config",
                                           "info.agent_info",
                                           "info.user_info.implementation",
                                           "info.user_info.llm",
                                           "info.user_info.llm_args",
                                           "info.user_info.persona_config",
                                           "info.environment_info.domain_name",
                                           NULL};

static const char *const simulation_lines[] = {"id",
                                               "task_id",
                                               "trial",
                                               "end_time",
                                               "duration",
                                               "termination_reason",
                                               "agent_cost",
                                               "reward_info.reward",
                                               "info.error head=300",
                                               "messages[].role",
                                               "messages[].requestor",
                                               "messages[].error",
                                               "messages[].tool_calls[].name",
                                               "messages[].usage.prompt_tokens",
                                               "messages[].usage.completion_tokens",
                                               "ticks[].agent_tool_calls[].name",
                                               "ticks[].agent_tool_results[].error",
                                               "review.errors[].source",
                                               "review.errors[].severity",
                                               "review.errors[].error_tags",
                                               "review.errors[].reasoning",
                                               NULL};

static bool is_results(const json_t *record)
{
    const json_t *info = json_object_get(record, "info");
    return json_object_get(info, "agent_info") && json_object_get(info, "environment_info");
}

static bool is_simulation(const json_t *record)
{
    return json_object_get(record, "id") && json_object_get(record, "task_id") &&
           json_object_get(record, "termination_reason") && json_object_get(record, "start_time");
}

static bool recognises(const struct source_start *start)
{
    return is_results(start->record) || is_simulation(start->record);
}

/* A leaderboard's submission.json, a run's artifacts, and the runs that tau2-bench threw away and
 * ran again because the simulated customer made things up. */
static bool is_companion(const struct source_start *start)
{
    static struct pattern artifact = {"/artifacts/task_[^/]+/sim_[^/]+/"};
    const json_t *record = start->record;

    if (path_name_is(start->path, 0, LIST("results_user_hallucination.json")) ||
        (start->root && strstr(start->path, "/artifacts/") &&
         pattern_matches(&artifact, start->path)))
        return true;
    return json_object_get(record, "model_name") && json_object_get(record, "submission_date") &&
           json_object_get(record, "results");
}

/* The simulated customer and the limits change results too, so they count as settings. */
static json_t *agent_of(const json_t *info)
{
    static const char *const names[] = {"max_steps", "max_errors", "user_info", "speech_complexity",
                                        "audio_native_config"};
    const json_t *agent = json_object_get(info, "agent_info");
    json_t *settings = json_object();

    json_object_update(settings, json_object_get(agent, "llm_args"));
    json_object_set(settings, "voice_settings", json_object_get(agent, "voice_settings"));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        json_object_set(settings, names[i], json_object_get(info, names[i]));
    json_t *described =
        json_pack("{s:O*, s:O*, s:o}", "scaffold", json_object_get(agent, "implementation"),
                  "model", json_object_get(agent, "llm"), "settings", settings);
    for (const char *const *name = LIST("timeout", "request_timeout", "caching"); *name; name++) {
        if (pick(settings, *name)) /* which says how requests are sent */
            json_object_del(settings_since_format_1(described), *name);
    }
    return described;
}

static json_t *benchmark_of(const json_t *info)
{
    const char *domain = json_text_at(json_object_get(info, "environment_info"), "domain_name");
    const char *retrieval = json_text_at(info, "retrieval_config");

    if (!domain || !*domain)
        return NULL;
    return json_sprintf("tau2-%s%s%s", domain, retrieval ? "-" : "", retrieval ? retrieval : "");
}

/* A retry has a new UUID, but stands for the same trial of the same job. */
static json_t *id_of(const json_t *header, const json_t *simulation)
{
    const char *started = json_text_at(header, "timestamp");
    struct error no_trial;
    double trial;

    if (!started || !value_number(json_object_get(simulation, "trial"), (struct spelling){0},
                                  &trial, &no_trial))
        return json_incref(json_object_get(simulation, "id"));
    return json_sprintf("%s#%.0f", started, trial);
}

/* Results come in the order of the calls. */
struct trajectory {
    json_t *actions;
    size_t answered;
    double tokens;
};

static void add_calls(struct trajectory *trajectory, const json_t *calls)
{
    for (size_t i = 0; i < json_array_size(calls); i++) {
        const char *name = json_text_at(json_array_get(calls, i), "name");
        json_array_append_new(trajectory->actions,
                              json_pack("{s:s}", "name", name && *name ? name : "(unnamed)"));
    }
}

static void add_result(struct trajectory *trajectory, const json_t *result)
{
    json_t *action = json_array_get(trajectory->actions, trajectory->answered);
    trajectory->answered += action != NULL;
    json_object_set(action, "error", json_object_get(result, "error"));
}

static void add_message(struct trajectory *trajectory, const json_t *message)
{
    const json_t *usage = json_object_get(message, "usage");

    if (json_says(message, "role", "assistant")) {
        trajectory->answered = json_array_size(trajectory->actions);
        add_calls(trajectory, json_object_get(message, "tool_calls"));
        trajectory->tokens += number_or(pick(usage, "prompt_tokens"), 0) +
                              number_or(pick(usage, "completion_tokens"), 0);
    } else if (json_says(message, "role", "tool") && !json_says(message, "requestor", "user")) {
        add_result(trajectory, message);
    }
}

static void add_tick(struct trajectory *trajectory, const json_t *tick)
{
    const json_t *results = json_object_get(tick, "agent_tool_results");

    add_calls(trajectory, json_object_get(tick, "agent_tool_calls"));
    for (size_t i = 0; i < json_array_size(results); i++)
        add_result(trajectory, json_array_get(results, i));
}

static void put_trajectory(json_t *run, const json_t *simulation)
{
    const json_t *messages = json_object_get(simulation, "messages");
    const json_t *ticks = json_array_size(messages) ? NULL : json_object_get(simulation, "ticks");
    struct trajectory trajectory = {json_array()};

    for (size_t i = 0; i < json_array_size(messages); i++)
        add_message(&trajectory, json_array_get(messages, i));
    for (size_t i = 0; i < json_array_size(ticks); i++)
        add_tick(&trajectory, json_array_get(ticks, i));
    if (json_array_size(messages) || json_array_size(ticks))
        json_object_set(run, "actions", trajectory.actions);
    json_decref(trajectory.actions);
    add_resource(run, "tokens", trajectory.tokens);
    add_resource(run, "cost_usd", pick_number(simulation, "agent_cost"));
    add_resource(run, "seconds", pick_number(simulation, "duration"));
}

static json_t *outcome_of(const json_t *simulation)
{
    double reward = pick_number(simulation, "reward_info.reward");
    const char *ending = json_text_at(simulation, "termination_reason");
    const char *cause = json_text_at(json_object_get(simulation, "info"), "error");

    if (g_strcmp0(ending, "infrastructure_error") == 0)
        return json_pack("{s:s, s:o}", "status", "excluded", "reason",
                         json_sprintf("%s%s%s", ending, cause ? ": " : "", cause ? cause : ""));
    if (ending && !g_str_equal(ending, "user_stop") && !g_str_equal(ending, "agent_stop") &&
        !(reward > 0))
        return json_pack("{s:s, s:s}", "status", "error", "reason", ending);
    if (isnan(reward))
        return json_pack("{s:s, s:s}", "status", "excluded", "reason", "unscored");
    return json_pack("{s:f}", "score", fabs(reward - 1) <= reward_tolerance ? 1 : reward);
}

/* NULL when the run was not reviewed. */
static json_t *violations_of(const json_t *review)
{
    const json_t *errors = json_object_get(review, "errors");
    json_t *violations = json_is_object(review) ? json_array() : NULL;

    for (size_t i = 0; i < json_array_size(errors); i++) {
        const json_t *error = json_array_get(errors, i);
        const char *tag =
            json_string_value(json_array_get(json_object_get(error, "error_tags"), 0));
        if (json_says(error, "source", "agent"))
            json_array_append_new(
                violations,
                json_pack("{s:s, s:s, s:s*}", "constraint", tag ? tag : "other", "severity",
                          json_says(error, "severity", "critical") ? "critical" : "low", "evidence",
                          json_text_at(error, "reasoning")));
    }
    return violations;
}

static bool emit(struct reading *reading, const json_t *header, const struct record *record)
{
    const json_t *simulation = record->value, *info = json_object_get(header, "info");
    json_auto_t *run = outcome_of(simulation);

    json_object_set_new(run, "agent", agent_of(info));
    json_object_set_new(run, "benchmark", benchmark_of(info));
    json_object_set_new(run, "id", id_of(header, simulation));
    json_object_set(run, "task", json_object_get(simulation, "task_id"));
    json_object_set(run, "trial", json_object_get(simulation, "trial"));
    json_object_set(run, "finished_at", json_object_get(simulation, "end_time"));
    json_object_set_new(run, "violations", violations_of(json_object_get(simulation, "review")));
    put_trajectory(run, simulation);
    tau2_put_transcript(run, header, simulation);
    return reading_emit(reading, run, simulation, record->line);
}

/* The results state no figure, but how many runs there are to be. */
static struct headline planned_runs(const json_t *header)
{
    double runs = json_array_size(pick(header, "tasks")) * pick_number(header, "info.num_trials");
    return (struct headline){.value = NAN, .runs = runs > 0 ? runs : NAN};
}

static bool take_listed(struct reading *reading, const struct record *record, void *context)
{
    (void)context;
    if (record->list)
        return emit(reading, record->document, record);
    if (json_is_array(json_object_get(record->value, "simulations"))) {
        if (!reading->growing)
            reading_compare(reading, planned_runs(record->value));
        return true;
    }
    reading->source.companion = reading->start->root != NULL;
    return reading->source.companion ||
           reading_refuse(reading, "its runs are in the folder simulations beside it; name the "
                                   "directory that holds both");
}

static void read_results(struct reading *reading)
{
    static const char *const listed[] = {"simulations each", NULL};
    static const char *const header[] = {"info", "timestamp", NULL};
    g_autoptr(shape_t) shape = reading_shape(reading, "simulations[]", simulation_lines);

    shape_add(shape, "", header_lines);
    shape_add(shape, "", listed);
    reading_shape_transcript(reading, shape, "simulations[]", tau2_transcript_lines);
    reading_shape_transcript(reading, shape, "", tau2_header_transcript_lines);
    reading_scan(reading, &(struct scan_plan){shape, take_listed, NULL, header});
}

static bool take_lone(struct reading *reading, const struct record *record, void *header)
{
    return emit(reading, header, record);
}

static struct headline planned_beside(struct reading *reading)
{
    json_auto_t *header = read_beside(reading, "../results.json", header_lines);
    return planned_runs(header);
}

static void read_lone_simulation(struct reading *reading)
{
    g_autoptr(shape_t) header_shape = shape_new();
    g_autoptr(shape_t) shape = reading_shape(reading, "", simulation_lines);
    struct error err;

    shape_add(header_shape, "", header_lines);
    reading_shape_transcript(reading, header_shape, "", tau2_header_transcript_lines);
    reading_shape_transcript(reading, shape, "", tau2_transcript_lines);
    json_auto_t *header = reading_sibling(reading, "../results.json", header_shape, &err);
    if (!header && err.kind) {
        reading->source.cut_short = true; /* the harness may be rewriting it */
        reading_refuse(reading, "%s", err.message);
    } else if (!header && !(reading->options->agent && reading->options->benchmark)) {
        reading_refuse(reading, "only ../results.json names this run's agent and domain; read the "
                                "directory that holds it, or pass --agent and --benchmark");
    } else {
        g_autofree char *folder = g_path_get_dirname(reading->path ?: "");
        reading_scan(reading, &(struct scan_plan){shape, take_lone, header});
        reading_compare_job(reading, folder, planned_beside);
    }
}

static void read_tau2(struct reading *reading)
{
    if (is_simulation(reading->start->record))
        read_lone_simulation(reading);
    else
        read_results(reading);
}

const struct format format_tau2 = {
    .name = "tau2-bench",
    .summary = "tau2-bench results, as one file or a directory",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_tau2,
    .is_harness = true,
    .marks_tool_errors = true,
    .single_pass = true,
};
