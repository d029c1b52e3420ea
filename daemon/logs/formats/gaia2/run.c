/* One Gaia2 run, from whichever of its three records there are. */
#include <stdlib.h>
#include <string.h>

#include "daemon/logs/formats/gaia2/gaia2.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"
#include "daemon/logs/record/pattern.h"

const char *const gaia2_row_lines[] = {
    "task_id",
    "trace_id",
    "score",
    "metadata.run_number",
    "metadata.status",
    "metadata.has_exception",
    "metadata.exception_type",
    NULL,
};

const char *const gaia2_full_lines[] = {
    "metadata.definition.scenario_id",
    "metadata.definition.run_number",
    "metadata.definition.config",
    "metadata.definition.tags",
    "metadata.definition.hf_metadata",
    "metadata.definition.has_exception",
    "metadata.definition.exception_type",
    "metadata.definition.has_tool_augmentation",
    "metadata.definition.has_env_events_augmentation",
    "metadata.definition.has_a2a_augmentation",
    "metadata.simulation",
    "metadata.annotation.validation_decision",
    "metadata.annotation.date",
    "metadata.runner_config",
    "completed_events[].event_type",
    "completed_events[].action.app",
    "completed_events[].action.function",
    "completed_events[].metadata.exception head=1",
    NULL,
};

const char *const gaia2_lite_lines[] = {
    "scenario_id",
    "model_id",
    "main_agent_type",
    "validation_decision",
    "run_duration",
    "per_agent_llm_usage_stats.*.prompt_tokens",
    "per_agent_llm_usage_stats.*.completion_tokens",
    "per_agent_llm_usage_stats.*.completion_duration",
    NULL,
};

bool gaia2_is_phase(const char *name)
{
    return name && g_strv_contains(LIST("standard", "noise", "agent2agent"), name);
}

bool gaia2_put_capability(json_t *run, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name ? name : "", -1);

    if (!g_strv_contains(LIST("execution", "search", "adaptability", "time", "ambiguity"), lower))
        return false;
    put_text(put_object(run, "tags"), "capability", lower);
    return true;
}

static json_t *either(json_t *first, json_t *second)
{
    return first ? first : second;
}

/* Most of the runner's settings describe the phase or the scenario, not the agent. */
static void put_agent(json_t *agent, const struct gaia2_parts *parts)
{
    const json_t *simulation = pick(parts->full, "metadata.simulation");
    const json_t *runner = pick(parts->full, "metadata.runner_config");
    const char *clock = pick_text(runner, "simulated_generation_time_mode");

    put(agent, "model", either(pick(simulation, "model_id"), pick(parts->lite, "model_id")));
    put(agent, "scaffold",
        either(pick(simulation, "agent_id"), pick(parts->lite, "main_agent_type")));
    if (g_strcmp0(clock, "measured") != 0)
        put_text(put_object(agent, "settings"), "simulated_generation_time_mode", clock);
}

static void put_benchmark(json_t *run, const struct gaia2_parts *parts)
{
    const json_t *definition = pick(parts->full, "metadata.definition");
    const char *revision = pick_text(definition, "hf_metadata.revision");
    g_autofree char *dataset = path_name(pick_text(definition, "hf_metadata.dataset"), 0);
    bool tagged = gaia2_put_capability(run, pick_text(definition, "config"));
    size_t index;
    json_t *tag;

    json_array_foreach (pick(definition, "tags"), index, tag)
        tagged = tagged || gaia2_put_capability(run, json_string_value(tag));
    tagged = tagged || gaia2_put_capability(run, parts->config);
    if (!*dataset && !tagged && !gaia2_is_phase(parts->phase))
        return;
    put_text(put_object(run, "benchmark"), "name", *dataset ? dataset : "gaia2");
    if (g_strcmp0(revision, "main") != 0)
        put_text(put_object(run, "benchmark"), "version", revision);
}

static const char *phase_of(const struct gaia2_parts *parts)
{
    const json_t *definition = pick(parts->full, "metadata.definition");

    if (json_is_true(pick(definition, "has_tool_augmentation")) ||
        json_is_true(pick(definition, "has_env_events_augmentation")))
        return "noise";
    if (json_is_true(pick(definition, "has_a2a_augmentation")))
        return "agent2agent";
    if (gaia2_is_phase(parts->phase))
        return parts->phase;
    return definition ? "standard" : NULL;
}

static void put_condition(json_t *run, const char *phase)
{
    if (g_strcmp0(phase, "standard") == 0) {
        put_text(run, "condition", "baseline");
    } else if (phase) {
        put_text(run, "condition", g_str_equal(phase, "noise") ? "fault" : "environment");
        put_text(run, "variant", phase);
    }
}

static struct pattern name_ending = {"(?i)(?:_run_(\\d{1,9}))?_([0-9a-f]{8})\\.json$"};

/* The digits that end a trace's name, worked out as ARE does, for a trace that has lost it. */
static char *settings_digits(const json_t *runner)
{
    char *text = json_dumps(runner, JSON_SORT_KEYS | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    char *digits = g_compute_checksum_for_string(G_CHECKSUM_MD5, text ? text : "", -1);

    free(text);
    digits[8] = '\0';
    return digits;
}

/* The id is the stem of the trace's name: scenario, run number and a digest of the settings. */
static void put_identity(json_t *run, const struct gaia2_parts *parts)
{
    const json_t *definition = pick(parts->full, "metadata.definition");
    const json_t *runner = pick(parts->full, "metadata.runner_config");
    g_auto(GStrv) named = pattern_groups(&name_ending, parts->trace_name);

    put(run, "task",
        either(pick(parts->row, "task_id"),
               either(pick(definition, "scenario_id"), pick(parts->lite, "scenario_id"))));
    put(run, "trial",
        either(pick(parts->row, "metadata.run_number"), pick(definition, "run_number")));
    if (!pick(run, "trial"))
        json_object_set_new(
            run, "trial",
            json_integer(named && *named[1] ? g_ascii_strtoll(named[1], NULL, 10) : 1));

    g_autofree char *task = pick_label(run, "task"), *trial = pick_label(run, "trial");
    g_autofree char *digits = named ? g_strdup(named[2]) : runner ? settings_digits(runner) : NULL;
    if (digits)
        put_format(run, "id", "%s_run_%s_%s", task, trial, digits);
}

/* A trace calls a run that could not be validated Invalid, so the row's word must outrank it. */
static void put_outcome(json_t *run, const struct gaia2_parts *parts)
{
    const json_t *facts =
        either(pick(parts->row, "metadata"), pick(parts->full, "metadata.definition"));
    const char *exception = pick_text(facts, "exception_type");
    const char *decision =
        json_string_value(either(pick(parts->full, "metadata.annotation.validation_decision"),
                                 pick(parts->lite, "validation_decision")));
    json_t *score = pick(parts->row, "score");
    bool success = parts->row ? number_or(score, 0) >= 1 : g_strcmp0(decision, "Valid") == 0;

    if (!success && json_is_true(pick(facts, "has_exception")))
        put_ungraded(run, "error", exception ? exception : "exception");
    else if (parts->row && !score)
        put_ungraded(run, "excluded", "invalidated: the harness could not validate it");
    else if (!parts->row && !decision)
        put_ungraded(run, "excluded", "unscored");
    else /* a score that is no number is passed on, to be rejected */
        put(run, "success", score && isnan(number_or(score, NAN)) ? score : json_boolean(success));
}

static void put_actions(json_t *run, const json_t *events)
{
    json_auto_t *actions = json_array();
    size_t index;
    json_t *event;

    json_array_foreach (events, index, event) {
        const char *app = pick_text(event, "action.app");
        const char *function = pick_text(event, "action.function");
        if (!pick_is(event, "event_type", "AGENT") || !function)
            continue;
        json_t *action = json_pack("{sb}", "error", pick(event, "metadata.exception") != NULL);
        put_format(action, "name", "%s%s%s", app ? app : "", app ? "__" : "", function);
        json_array_append_new(actions, action);
    }
    if (events)
        put(run, "actions", actions);
}

static double sum_of(const json_t *numbers)
{
    double sum = 0;
    size_t index;
    json_t *number;

    json_array_foreach (numbers, index, number)
        sum += number_or(number, 0);
    return sum;
}

static void put_usage(json_t *run, const json_t *lite)
{
    double calls = 0, call_seconds = 0;
    const char *agent;
    json_t *usage;

    json_object_foreach (pick(lite, "per_agent_llm_usage_stats"), agent, usage) {
        add_resource(run, "tokens",
                     sum_of(pick(usage, "prompt_tokens")) +
                         sum_of(pick(usage, "completion_tokens")));
        calls += json_array_size(pick(usage, "prompt_tokens"));
        call_seconds += sum_of(pick(usage, "completion_duration"));
    }
    add_resource(run, "model_calls", calls);
    if (calls > 0)
        add_resource(run, "call_seconds", call_seconds / calls);
    add_resource(run, "seconds", pick_number(lite, "run_duration"));
}

json_t *gaia2_run_new(const struct gaia2_parts *parts)
{
    json_t *run = json_object();

    put_agent(put_object(run, "agent"), parts);
    put_benchmark(run, parts);
    put_condition(run, phase_of(parts));
    put_identity(run, parts);
    put_outcome(run, parts);
    put_actions(run, pick(parts->full, "completed_events"));
    put_usage(run, parts->lite);
    gaia2_put_transcript(run, parts->row, parts->full, parts->lite);
    put(run, "finished_at", pick(parts->full, "metadata.annotation.date"));
    return run;
}
