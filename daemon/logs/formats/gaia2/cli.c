/* The gaia2-cli runner: [run_<N>/][<capability>/]<scenario>/result.json, repeated in results.jsonl.
 * The run_config.json above them names the agent. */
#include <string.h>

#include "daemon/logs/formats/gaia2/gaia2.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

enum { MOST_LEVELS = 4 };

static const char *const result_lines[] = {
    "scenario_id", "success", "timed_out", "error head=200", "scenario_file", NULL,
};

static json_t *read_config(struct reading *reading)
{
    g_autoptr(GString) relative = g_string_new("run_config.json");
    json_t *config = NULL;

    for (int up = 0; up < MOST_LEVELS && !config; up++, g_string_prepend(relative, "../"))
        config =
            read_beside(reading, relative->str, LIST("image", "model", "provider", "run_number"));
    return config;
}

static json_int_t pass_number(const char *path, const json_t *config)
{
    for (int up = 1; up <= MOST_LEVELS; up++) {
        g_autofree char *name = path_name(path, up);
        gint64 number;
        if (g_str_has_prefix(name, "run_") &&
            g_ascii_string_to_signed(name + strlen("run_"), 10, 1, G_MAXINT, &number, NULL))
            return number;
    }
    return MAX(pick_ordinal(config, "run_number"), 1);
}

/* The scaffold is the container image, and its tag the version. */
static json_t *common_fields(struct reading *reading)
{
    json_auto_t *config = read_config(reading);
    json_t *run = json_object(), *agent = put_object(run, "agent");
    g_autofree char *image = path_name(pick_text(config, "image"), 0);
    char *tag = strchr(image, ':');

    if (tag) {
        *tag = '\0';
        put_text(agent, "version", tag + 1);
    }
    put_text(agent, "scaffold", image);
    put_members(agent, config, LIST("model", "provider"));
    put_text(run, "benchmark", "gaia2");
    json_object_set_new(run, "trial", json_integer(pass_number(reading->path, config)));
    return run;
}

/* Where a scenario's files are, relative to a result.json or results.jsonl; NULL if nowhere. */
static char *scenario_directory(const struct source_start *start, const json_t *result)
{
    const char *scenario = pick_text(result, "scenario_id");
    g_autofree char *split = path_name(pick_text(result, "scenario_file"), 1);

    if (path_name_is(start->path, 0, LIST("result.json")))
        return g_strdup(".");
    for (int nested = 0; nested <= is_plain_name(split) && is_plain_name(scenario); nested++) {
        g_autofree char *directory = g_build_filename(nested ? split : ".", scenario, NULL);
        g_autofree char *file = g_build_filename(directory, "result.json", NULL);
        if (path_has_sibling(start, file))
            return g_steal_pointer(&directory);
    }
    return NULL;
}

static void put_actions(struct reading *reading, json_t *run, const char *directory)
{
    g_autofree char *relative = g_build_filename(directory, "events.jsonl", NULL);
    json_auto_t *events =
        read_lines_beside(reading, relative, LIST("app", "fn"), gaia2_cli_event_lines);
    json_auto_t *actions = json_array();
    size_t index;
    json_t *event;

    json_array_foreach (events, index, event) {
        if (pick_text(event, "app") && pick_text(event, "fn"))
            json_array_append_new(
                actions, json_sprintf("%s__%s", pick_text(event, "app"), pick_text(event, "fn")));
    }
    if (json_array_size(actions))
        put(run, "actions", actions);
    gaia2_cli_put_transcript(run, events);
}

static bool read_result(struct reading *reading, const struct record *record, void *common)
{
    const json_t *result = record->value;
    json_auto_t *run = json_copy(common);
    g_autofree char *directory = scenario_directory(reading->start, result);
    g_autofree char *split = path_name(pick_text(result, "scenario_file"), 1);

    if (!has_members(result, LIST("scenario_id", "success")))
        return reject_foreign(reading, record, "scenario_id or success");
    put(run, "task", pick(result, "scenario_id"));
    put(run, "success", pick(result, "success"));
    if (!pick(result, "success"))
        put_failure(run, pick_text(result, "error"));
    if (json_is_true(pick(result, "timed_out")))
        put_text(run, "reason", "timed out");
    gaia2_put_capability(run, split);
    if (directory)
        put_actions(reading, run, directory);
    notes_add(run, NULL, pick(result, "failure_reasons@"));
    return reading_emit(reading, run, result, record->line);
}

static void read_results(struct reading *reading)
{
    json_auto_t *common = common_fields(reading);
    scan_records(reading, result_lines, LIST("failure_reasons@"), read_result, common);
}

static bool recognises(const struct source_start *start)
{
    const json_t *record = start->record;

    return has_members(record, LIST("scenario_id", "success")) &&
           (pick_first(record, LIST("num_agent_events", "scenario_file", "daemon_status")) ||
            (!pick(record, "success") && pick(record, "error")));
}

static bool is_in_run(const struct source_start *start)
{
    g_autoptr(GString) relative = g_string_new("run_config.json");

    for (int up = 0; up < MOST_LEVELS; up++, g_string_prepend(relative, "../")) {
        if (path_has_sibling(start, relative->str))
            return true;
    }
    return false;
}

static bool is_companion(const struct source_start *start)
{
    const char *path = start->path;

    if (recognises(start) && start->root && path_name_is(path, 0, LIST("results.jsonl"))) {
        g_autofree char *directory = scenario_directory(start, start->record);
        return directory != NULL;
    }
    return path_name_is(path, 0,
                        LIST("run_config.json", "events.jsonl", "trace.jsonl", "trace.html",
                             "index.html", "agent_response.txt", "daemon_status.json",
                             "daemon_judgments.jsonl", "notifications.jsonl", "user_details.json",
                             "eventd.log", "entrypoint.log", "openclaw.log", "faketime.rc")) &&
           !pick_first(start->record, LIST("task", "score")) && is_in_run(start);
}

const struct format format_gaia2_cli = {
    .name = "gaia2-cli",
    .summary = "results of Gaia2's container runner",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_results,
    .is_harness = true,
    .single_pass = true,
};
