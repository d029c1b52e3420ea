/* Terminal-Bench 1: RUN/results.json lists all trials, and RUN/TASK/TRIAL/results.json repeats one.
 * RUN/run_metadata.json and RUN/tb.lock say who ran. Version 2 is run by Harbor. */
#include "daemon/logs/formats/harness.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/record/pattern.h"

/* TASK.ATTEMPT-of-ATTEMPTS.RUN */
#define TRIAL_NAME "[^/]+?\\.(\\d+)-of-\\d+\\.([^/]+)"

static const char *const trial_lines[] = {
    "trial_name",
    "task_id",
    "is_resolved",
    "failure_mode",
    "parser_results",
    "total_input_tokens",
    "total_output_tokens",
    "agent_started_at",
    "agent_ended_at",
    "trial_ended_at",
    NULL,
};

static json_t *common_fields(struct reading *reading, const char *up)
{
    g_autofree char *metadata_path = g_strconcat(up, "run_metadata.json", NULL);
    g_autofree char *lock_path = g_strconcat(up, "tb.lock", NULL);
    json_auto_t *metadata = read_beside(
        reading, metadata_path,
        LIST("agent_name", "model_name", "dataset_name", "dataset_version", "dataset_path"));
    json_auto_t *lock = read_beside(reading, lock_path, LIST("agent.extra_kwargs"));
    json_t *run = json_object();

    if (!metadata)
        return run;
    json_t *agent = put_object(run, "agent"), *benchmark = put_object(run, "benchmark");
    put(agent, "scaffold", pick(metadata, "agent_name"));
    put(agent, "model", pick(metadata, "model_name"));
    put(agent, "settings", pick(lock, "agent.extra_kwargs"));
    put_file_name(benchmark, "name", pick_text(metadata, "dataset_path"));
    put(benchmark, "name", pick(metadata, "dataset_name"));
    put(benchmark, "version", pick(metadata, "dataset_version"));
    return run;
}

/* Each test is a criterion, so that a failure says which ones failed. */
static void put_tests(json_t *run, json_t *tests)
{
    const char *name;
    json_t *status;

    json_object_foreach (tests, name, status) {
        bool passed = g_strcmp0(json_string_value(status), "passed") == 0;
        json_array_append_new(json_array_at(run, "rubric"),
                              json_pack("{ss, sb}", "criterion", name, "met", passed));
    }
}

/* A trial with no verdict counts as a failure, as in Terminal-Bench's own accuracy. */
static void put_outcome(json_t *run, const json_t *trial)
{
    json_t *verdict = pick(trial, "is_resolved");

    if (!verdict) {
        put_ungraded(run, "error", pick_text(trial, "failure_mode"));
        return;
    }
    put(run, "success", verdict);
    put_number(run, "score", json_is_true(verdict));
    put_tests(run, pick(trial, "parser_results"));
}

static bool read_trial(struct reading *reading, const struct record *record, void *common)
{
    static struct pattern trial_name = {"^" TRIAL_NAME "$"};
    const json_t *trial = record->value;

    if (!record->list && !pick(trial, "trial_name")) {
        double runs = pick_number(trial, "n_resolved") + pick_number(trial, "n_unresolved");
        reading_compare(reading, (struct headline){"accuracy", pick_number(trial, "accuracy"), runs,
                                                   .counts_successes = true, .errors_count = true});
        return true;
    }
    json_auto_t *run = json_copy(common);
    g_autofree char *name = pick_label(trial, "trial_name");
    g_auto(GStrv) parts = pattern_groups(&trial_name, name);

    put(run, "task", pick(trial, "task_id"));
    put_text(run, "id", name);
    put_text(run, "trial", parts ? parts[1] : NULL);
    put_text(run, "batch", parts ? parts[2] : NULL);
    put(run, "finished_at", pick(trial, "trial_ended_at"));
    put_outcome(run, trial);
    add_resource(run, "tokens", pick_number(trial, "total_input_tokens"));
    add_resource(run, "tokens", pick_number(trial, "total_output_tokens"));
    add_resource(run, "seconds",
                 pick_time(trial, "agent_ended_at") - pick_time(trial, "agent_started_at"));
    return reading_emit(reading, run, trial, record->line);
}

static bool is_trial(const json_t *record)
{
    return has_members(record, LIST("trial_name", "task_id", "is_resolved"));
}

static void read_trials(struct reading *reading)
{
    bool is_single = is_trial(reading->start->record);
    json_auto_t *common = common_fields(reading, is_single ? "../../" : "");
    g_autoptr(shape_t) shape = reading_shape(reading, is_single ? "" : "results[]", trial_lines);

    if (!is_single)
        shape_add(shape, "", LIST("results each", "accuracy", "n_resolved", "n_unresolved"));
    reading_scan(reading, &(struct scan_plan){shape, read_trial, common});
}

static bool recognises(const struct source_start *start)
{
    return is_trial(start->record) || is_trial(json_array_get(pick(start->record, "results"), 0));
}

/* In a trial's directory lies whatever the agent wrote, which must never be taken for runs. */
static bool is_companion(const struct source_start *start)
{
    static struct pattern in_trial = {"/" TRIAL_NAME "/(.+)$"};
    g_auto(GStrv) parts = start->root ? pattern_groups(&in_trial, start->path) : NULL;

    if (parts)
        return !g_str_has_prefix(parts[3], "results.json") ||
               path_has_sibling(start, "../../results.json");
    return path_name_is(start->path, 0, LIST("run_metadata.json", "tb.lock", "run.log")) &&
           path_has_sibling(start, "run_metadata.json");
}

const struct format format_terminal_bench = {
    .name = "terminal-bench-1",
    .summary = "Terminal-Bench 1 results",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_trials,
    .is_harness = true,
    .single_pass = true,
    .yields_to_fields = true,
};
