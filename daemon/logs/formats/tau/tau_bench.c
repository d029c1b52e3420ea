/* tau-bench result files: one JSON array of runs, under any of its four strategies. */
#include "daemon/logs/formats/harness.h"
#include "daemon/logs/formats/tau/tau_text.h"
#include "daemon/logs/formats/transcripts/transcripts.h"
#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/value.h"

enum { MOST_WAITING = 10000 };

static const double reward_tolerance = 1e-6; /* the harness's own */

struct file {
    json_t *agent, *respond;
    char *benchmark;
    json_t *waiting; /* [record, line] of crashed runs, which do not show the domain */
};

static bool recognises(const struct source_start *start)
{
    const json_t *record = start->record;
    return json_object_get(record, "task_id") && json_object_get(record, "reward") &&
           json_object_get(record, "info") && json_is_array(json_object_get(record, "traj"));
}

/* Only the harness's default file name tells the agent. A slash in the user model's name splits
 * that name over a directory and a file. */
static json_t *agent_from_path(const char *path)
{
    static struct pattern standard = {
        "/(tool-calling|few-shot|react|act)-([^/]+)-(\\d+\\.\\d+)_range_-?\\d+--?\\d+"
        "_user-(.+)-(llm|react|verify|reflection|human)_\\d{10}\\.json(?:\\.gz|\\.zst)?$"};
    g_auto(GStrv) parts = path ? pattern_groups(&standard, path) : NULL;

    if (!parts)
        return NULL;
    return json_pack("{s:s, s:s, s:{s:f, s:s, s:s}}", "scaffold", parts[1], "model", parts[2],
                     "settings", "temperature", g_ascii_strtod(parts[3], NULL), "user_model",
                     parts[4], "user_strategy", parts[5]);
}

/* The system message is the domain's policy, under a title such as "# Airline Agent Policy". */
static char *benchmark_from_policy(const char *policy)
{
    static struct pattern title = {"(?i)^[\\s#]*([a-z]+) agent policy"};
    g_auto(GStrv) parts = policy ? pattern_groups(&title, policy) : NULL;

    if (!parts)
        return NULL;
    g_autofree char *domain = g_ascii_strdown(parts[1], -1);
    return g_strconcat("tau-", domain, NULL);
}

/* Only a turn's first call is run, and a turn with none speaks to the customer. */
static json_t *action_name(const struct file *file, const json_t *message)
{
    const json_t *call = json_array_get(json_object_get(message, "tool_calls"), 0);
    json_auto_t *written = call ? NULL : tau_bench_action_in(json_text_at(message, "content"));
    json_t *name = json_object_get(call ? json_object_get(call, "function") : written, "name");

    return json_incref(json_string_length(name) ? name : file->respond);
}

static json_t *actions_of(const struct file *file, const json_t *messages)
{
    json_t *actions = json_array_size(messages) ? json_array() : NULL;

    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *message = json_array_get(messages, i);
        if (!json_says(message, "role", "assistant"))
            continue;
        json_t *action = action_name(file, message);
        if (tau_bench_is_error(tau_bench_tool_result(json_array_get(messages, i + 1))))
            action = json_pack("{s:o, s:b}", "name", action, "error", true);
        json_array_append_new(actions, action);
    }
    return actions;
}

/* Two files of one agent both start at trial 0, so the transcript, or a crash's traceback, tells
 * their runs apart. */
static json_t *id_of(const json_t *record)
{
    const json_t *info = json_object_get(record, "info");
    const char *digest = json_text_at(record, "traj#");
    struct error left_to_the_validator;
    double trial = 0;

    if (!value_number(json_object_get(record, "trial"), (struct spelling){0}, &trial,
                      &left_to_the_validator))
        trial = 0;
    if (!json_array_size(json_object_get(record, "traj")))
        digest = json_text_at(info, json_object_get(info, "traceback#") ? "traceback#" : "error#");
    return json_sprintf("%.0f-%s", trial, digest ? digest : "");
}

static bool emit(struct reading *reading, const struct file *file, const json_t *record,
                 uint64_t line)
{
    json_t *crash = json_object_get(json_object_get(record, "info"), "error");
    json_auto_t *run = json_pack(
        "{s:O*, s:s*, s:O*, s:O*, s:o, s:o*}", "agent", file->agent, "benchmark", file->benchmark,
        "task", json_object_get(record, "task_id"), "trial", json_object_get(record, "trial"), "id",
        id_of(record), "actions", actions_of(file, json_object_get(record, "traj")));

    if (json_is_string(crash)) {
        json_object_set_new(run, "status", json_string("error"));
        json_object_set(run, "reason", crash);
    } else if (fabs(pick_number(record, "reward") - 1) <= reward_tolerance) {
        json_object_set_new(run, "score", json_real(1));
    } else {
        json_object_set(run, "score", json_object_get(record, "reward"));
    }
    tau_bench_put_transcript(run, record);
    return reading_emit(reading, run, record, line);
}

static bool emit_waiting(struct reading *reading, struct file *file)
{
    bool go_on = true;
    for (size_t i = 0; go_on && i < json_array_size(file->waiting); i++) {
        const json_t *pair = json_array_get(file->waiting, i);
        go_on = emit(reading, file, json_array_get(pair, 0),
                     json_integer_value(json_array_get(pair, 1)));
    }
    json_array_clear(file->waiting);
    return go_on;
}

static bool take_record(struct reading *reading, const struct record *record, void *context)
{
    struct file *file = context;
    const json_t *first = json_array_get(json_object_get(record->value, "traj"), 0);

    if (!first && !file->benchmark && !reading->options->benchmark &&
        json_array_size(file->waiting) < MOST_WAITING) {
        json_array_append_new(file->waiting,
                              json_pack("[O, I]", record->value, (json_int_t)record->line));
        return true;
    }
    if (first) {
        g_free(file->benchmark);
        file->benchmark = benchmark_from_policy(json_text_at(first, "content"));
    }
    return emit_waiting(reading, file) && emit(reading, file, record->value, record->line);
}

static void read_tau_bench(struct reading *reading)
{
    static const char *const lines[] = {"task_id head=600",
                                        "trial head=40",
                                        "reward head=40",
                                        "info.traceback type hash",
                                        "info.error head=300 hash",
                                        "traj hash",
                                        "traj[].role",
                                        "traj[].content head=28 after=Action:",
                                        "traj[].tool_calls[].function.name",
                                        NULL};
    g_autoptr(shape_t) shape = reading_shape(reading, "", lines);
    struct file file = {.agent = agent_from_path(reading->path),
                        .respond = json_string("respond"),
                        .waiting = json_array()};

    reading_shape_transcript(reading, shape, "", tau_bench_transcript_lines);
    reading_scan(reading, &(struct scan_plan){shape, take_record, &file});
    emit_waiting(reading, &file);
    json_decref(file.agent);
    json_decref(file.respond);
    json_decref(file.waiting);
    g_free(file.benchmark);
}

const struct format format_tau_bench = {
    .name = "tau-bench",
    .summary = "tau-bench result files",
    .recognises = recognises,
    .read = read_tau_bench,
    .is_harness = true,
    .marks_tool_errors = true,
    .single_pass = true,
};
