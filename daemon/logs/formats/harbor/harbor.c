/* Harbor jobs, Terminal-Bench 2 among them: a result.json for each trial, with its trajectory
 * beside it. Names and identity come from the result, or a regrade's from the trial that it
 * regrades. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "daemon/logs/formats/atif.h"
#include "daemon/logs/formats/harbor/agent.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

enum { MOST_CONTINUATIONS = 1000, MOST_REGRADES = 100 };

static const char *const trial_lines[] = {
    "id",
    "trial_name",
    "task_name",
    "task_checksum",
    "source",
    "finished_at",
    "agent_info",
    "config.job_id",
    "config.agent",
    "config.user_agent",
    "config.extra_instructions",
    "config.extra_instruction_paths",
    "config.source_trial",
    "config.timeout_multiplier",
    "config.agent_timeout_multiplier",
    "config.environment.override_cpus",
    "config.environment.override_memory_mb",
    "config.environment.override_gpus",
    "verifier_result.rewards",
    "exception_info.exception_type",
    "agent_execution",
    "agent_result.n_input_tokens",
    "agent_result.n_output_tokens",
    "agent_result.cost_usd",
    "agent_result.metadata.n_episodes",
    "agent_result.metadata.api_request_times_msec",
    "step_results[].step_name",
    "step_results[].agent_execution",
    "step_results[].agent_result as=agent_result",
    NULL,
};

/* Terminal-Bench 2 goes by several names, and its packaged tasks have a prefix. */
static void put_task(json_t *run, const json_t *trial)
{
    static const char prefix[] = "terminal-bench/";
    const char *source = pick_text(trial, "source"), *task = pick_text(trial, "task_name");

    if (source &&
        g_strv_contains(LIST("terminal-bench-2", "terminal-bench/terminal-bench-2"), source)) {
        source = "terminal-bench";
        if (task && g_str_has_prefix(task, prefix))
            task += strlen(prefix);
    }
    put_text(run, "benchmark", source);
    put_text(run, "task", task);
}

static void notice_changed_task(struct reading *reading, const json_t *run, const json_t *trial)
{
    const char *checksum = pick_text(trial, "task_checksum"), *task = pick_text(run, "task");
    const char *benchmark = reading->options->benchmark;

    if (!benchmark)
        benchmark = pick_text(run, "benchmark");
    if (!checksum || !task || !benchmark)
        return;
    g_autofree char *key = g_strjoin("\n", "harbor", benchmark, task, NULL);
    if (g_strcmp0(reading_remember(reading, key, checksum), checksum) != 0)
        reading_notice(reading,
                       "task %s of %s has different checksums in different trials; to keep its "
                       "versions apart, give each job its own --benchmark NAME@VERSION",
                       task, benchmark);
}

/* An agent that ran out of time is still graded, so an exception alone is no failure. A cancelled
 * trial, and a regrade that gave no reward, say nothing about the agent. */
static bool put_outcome(struct reading *reading, json_t *run, const json_t *trial)
{
    json_t *rewards = pick(trial, "verifier_result.rewards");
    const char *exception = pick_text(trial, "exception_info.exception_type");
    const char *wanted = reading->options->scorer;
    json_t *reward = json_object_get(rewards, wanted ? wanted : "reward");

    if (!reward && !wanted && json_object_size(rewards) == 1)
        reward = json_object_iter_value(json_object_iter(rewards));
    if (!reward && json_object_size(rewards)) {
        g_autofree char *listed = list_keys(rewards);
        return reading_refuse(reading, "no reward is named %s; --scorer picks among: %s",
                              wanted ? wanted : "reward", listed);
    }
    if (!reward || json_is_null(reward)) {
        bool is_no_attempt =
            g_strcmp0(exception, "CancelledError") == 0 || pick(trial, "config.source_trial");
        put_ungraded(run, is_no_attempt ? "excluded" : "error",
                     exception ? exception : "no reward");
        return true;
    }
    put(run, "score", reward);
    put_text(run, "reason", exception);
    return true;
}

/* Follows a trajectory through its continuations. Returns the last, whose totals cover all. */
static json_t *follow_trajectory(struct reading *reading, const char *directory, json_t *run)
{
    json_auto_t *seen = json_object();
    const char *name = "trajectory.json";
    json_t *last = NULL;

    while (is_plain_name(name) && count_up(seen, name) == 1 &&
           json_object_size(seen) <= MOST_CONTINUATIONS) {
        g_autofree char *relative = g_build_filename(directory, name, NULL);
        json_t *trajectory =
            read_beside_with_transcript(reading, relative, atif_lines, atif_transcript_lines);
        if (!trajectory)
            break;
        atif_add_actions(run, trajectory);
        atif_add_transcript(run, trajectory);
        json_decref(last);
        last = trajectory;
        name = pick_text(last, "continued_trajectory_ref");
    }
    return last;
}

/* Not every trial has a trajectory, so the model in one cannot be part of a derived name. */
static void note_traced_model(struct reading *reading, json_t *agent, const json_t *trajectory)
{
    const char *model = pick_text(trajectory, "agent.model_name");

    if (!model || pick(agent, "model"))
        return;
    if (reading->options->agent)
        put_text(agent, "model", model);
    else
        reading_notice(reading,
                       "trials that name no model have trajectories by %s; read each model's jobs "
                       "with an --agent of its own",
                       model);
}

static double sum_at(const json_t *value, const char *first, const char *second)
{
    return number_or(pick(value, first), 0) + number_or(pick(value, second), 0);
}

static void add_seconds(json_t *run, const json_t *part)
{
    add_resource(run, "seconds",
                 pick_time(part, "agent_execution.finished_at") -
                     pick_time(part, "agent_execution.started_at"));
}

static void add_test_output(struct reading *reading, json_t *run, const char *place)
{
    g_autofree char *relative = g_strconcat(place, "verifier/test-stdout.txt", NULL);
    g_autofree char *text = read_text_beside(reading, relative);
    json_auto_t *output = json_string(text);

    notes_add(run, NULL, output);
}

/* A part is a trial, or one step of a multi-step trial. Its own totals go before a trajectory's. */
static void add_part(struct reading *reading, json_t *run, const json_t *part, const char *place)
{
    g_autofree char *usual = g_strconcat(place, "agent", NULL);
    g_autofree char *other = g_strconcat(place, "artifacts", NULL);
    json_auto_t *trajectory = follow_trajectory(reading, usual, run);

    if (!trajectory)
        trajectory = follow_trajectory(reading, other, run);
    note_traced_model(reading, pick(run, "agent"), trajectory);
    if (reading->options->transcripts)
        add_test_output(reading, run, place);

    const json_t *own = pick(part, "agent_result"), *traced = pick(trajectory, "final_metrics");
    double tokens = sum_at(own, "n_input_tokens", "n_output_tokens");
    double cost = pick_number(own, "cost_usd");
    add_resource(run, "tokens",
                 tokens > 0 ? tokens
                            : sum_at(traced, "total_prompt_tokens", "total_completion_tokens"));
    add_resource(run, "cost_usd", cost > 0 ? cost : pick_number(traced, "total_cost_usd"));
    add_seconds(run, part);
}

static void add_model_calls(json_t *run, const json_t *parts)
{
    double milliseconds = 0;
    size_t index, at, timed = 0;
    json_t *part, *time;

    json_array_foreach (parts, index, part) {
        const json_t *times = pick(part, "agent_result.metadata.api_request_times_msec");
        double episodes = pick_number(part, "agent_result.metadata.n_episodes");
        add_resource(run, "model_calls", episodes > 0 ? episodes : json_array_size(times));
        json_array_foreach (times, at, time)
            milliseconds += number_or(time, 0);
        timed += json_array_size(times);
    }
    if (timed)
        add_resource(run, "call_seconds", milliseconds / timed / 1000);
}

static void put_activity(struct reading *reading, json_t *run, json_t *trial)
{
    json_t *steps = pick(trial, "step_results"), *step;
    json_auto_t *whole = json_pack("[O]", trial);
    size_t index;

    json_array_foreach (steps, index, step) {
        const char *name = pick_text(step, "step_name");
        g_autofree char *place = g_strconcat("steps/", is_plain_name(name) ? name : "", "/", NULL);
        add_part(reading, run, step, place);
    }
    if (!json_array_size(steps))
        add_part(reading, run, trial, "");
    add_model_calls(run, json_array_size(steps) ? steps : whole);
}

/* The trial that a regrade stems from, as far back as the jobs beside its own show; else itself. */
static json_t *first_trial(struct reading *reading, json_t *trial)
{
    json_incref(trial);
    for (int i = 0; i < MOST_REGRADES && pick(trial, "config.source_trial.path"); i++) {
        const json_t *source = pick(trial, "config.source_trial");
        g_autofree char *job = path_name(pick_text(source, "path"), 1);
        g_autofree char *name = path_name(pick_text(source, "path"), 0);
        g_autofree char *relative = g_build_filename("../..", job, name, "result.json", NULL);
        json_auto_t *earlier = is_plain_name(job) && is_plain_name(name)
                                   ? read_beside(reading, relative, trial_lines)
                                   : NULL;

        if (!earlier || (pick(source, "trial_id") &&
                         !json_equal(pick(source, "trial_id"), pick(earlier, "id"))))
            break;
        json_decref(trial);
        trial = json_incref(earlier);
    }
    return trial;
}

static void put_names(json_t *run, const json_t *trial)
{
    put_task(run, trial);
    put(run, "id", pick_first(trial, LIST("id", "trial_name")));
    put(run, "batch", pick(trial, "config.job_id"));
}

/* A regrade is a later version of the run that it grades again. */
static void put_identity(struct reading *reading, json_t *run, json_t *trial)
{
    json_auto_t *first = first_trial(reading, trial);

    harbor_put_agent(put_object(run, "agent"), first, trial);
    put_names(run, trial);
    if (!pick(trial, "config.source_trial")) {
        notice_changed_task(reading, run, trial);
        return;
    }
    for (const char *const *field = LIST("id", "batch", "benchmark", "task"); *field; field++)
        keep_as_former(run, *field);
    put_names(run, first);
    put(run, "id", pick(first, "config.source_trial.trial_id"));
    if (!pick(trial, "agent_execution"))
        add_seconds(run, first);
}

static bool read_trial(struct reading *reading, const struct record *record, void *context)
{
    json_t *trial = record->value;
    json_auto_t *run = json_object();

    (void)context;
    put_identity(reading, run, trial);
    put(run, "finished_at", pick(trial, "finished_at"));
    if (!put_outcome(reading, run, trial))
        return false;
    put_activity(reading, run, trial);
    notes_add(run, "exception", pick(trial, "exception_info@.exception_message"));
    return reading_emit(reading, run, trial, record->line);
}

/* A job of several agents or datasets has a mean for each, and only its count is compared. */
static struct headline job_headline(struct reading *reading)
{
    json_auto_t *job =
        read_beside(reading, "../result.json",
                    LIST("finished_at", "n_total_trials", "stats.evals.*.metrics[].mean"));
    json_t *evals = pick(job, "stats.evals");
    const json_t *metrics = pick(json_object_iter_value(json_object_iter(evals)), "metrics");
    struct headline headline = {"a mean reward of", NAN, NAN, .errors_count = true};

    if (!pick(job, "finished_at"))
        return headline;
    headline.runs = pick_number(job, "n_total_trials");
    if (json_object_size(evals) == 1 && !reading->options->scorer)
        headline.value = pick_number(json_array_get(metrics, 0), "mean");
    return headline;
}

static void read_trials(struct reading *reading)
{
    g_autofree char *trial = g_path_get_dirname(reading->path ?: ""),
                    *job = g_path_get_dirname(trial);

    scan_records(reading, trial_lines, LIST("exception_info@.exception_message"), read_trial, NULL);
    reading_compare_job(reading, job, job_headline);
}

static bool recognises(const struct source_start *start)
{
    return has_members(start->record, LIST("trial_name", "task_name", "agent_info"));
}

/* Below a trial lies whatever the agent and its tests wrote, which must never be taken for runs. */
static bool is_below_trial(const struct source_start *start)
{
    g_auto(GStrv) parts = g_strsplit(start->path, "/", -1);
    g_autoptr(GString) up = g_string_new("../");

    for (int at = (int)g_strv_length(parts) - 2; at > 0; at--, g_string_append(up, "../")) {
        if (!strstr(parts[at - 1], "__") ||
            !g_strv_contains(LIST("agent", "verifier", "artifacts", "steps"), parts[at]))
            continue;
        g_autofree char *result = g_strconcat(up->str, "result.json", NULL);
        g_autofree char *config = g_strconcat(up->str, "config.json", NULL);
        if (path_has_sibling(start, result) || path_has_sibling(start, config))
            return true;
    }
    return false;
}

static bool is_companion(const struct source_start *start)
{
    const json_t *record = start->record;
    const char *path = start->path;

    if (atif_recognises(record) || has_members(record, LIST("n_total_trials", "stats")) ||
        has_members(record, LIST("trial_name", "trials_dir")) ||
        has_members(record, LIST("job_name", "jobs_dir")))
        return true;
    if (path_name_is(path, 0,
                     LIST("config.json", "lock.json", "job.log", "trial.log", "exception.txt")))
        return path_has_sibling(start, "result.json") || path_has_sibling(start, "config.json");
    return path && is_below_trial(start);
}

/* Moving or deleting a whole job is no retry: its errors must go on counting. */
static enum log_presence locate_trial(const char *path)
{
    g_autofree char *trial = g_path_get_dirname(path), *job = g_path_get_dirname(trial);
    g_autofree char *summary = g_build_filename(job, "result.json", NULL);

    if (access(trial, F_OK) == 0 || errno != ENOENT)
        return LOG_PRESENT;
    return g_file_test(summary, G_FILE_TEST_IS_REGULAR) ? LOG_DELETED : LOG_GONE_WITH_JOB;
}

static const struct deleted_attempts deleted_trials = {
    "Harbor deleted this ungraded trial to run it again", locate_trial};

const struct format format_harbor = {
    .name = "harbor",
    .summary = "Harbor and Terminal-Bench 2 trials, with their ATIF trajectories",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_trials,
    .deleted_attempts = &deleted_trials,
    .is_harness = true,
    .single_pass = true,
};
