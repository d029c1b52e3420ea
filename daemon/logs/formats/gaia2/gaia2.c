/* The files of a Gaia2 or ARE evaluation: <phase>/<config>/output.jsonl, with traces beside it or
 * in hf/ and lite/. */
#include "daemon/logs/formats/gaia2/gaia2.h"

#include <string.h>
#include <sys/stat.h>

#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

enum {
    MOST_WAITING = 10000,
    MOST_SEARCHED = 16 << 20, /* bytes of output.jsonl; past it, traces are read as duplicates */
};

static bool is_row(const json_t *record)
{
    return has_members(record, LIST("task_id", "trace_id", "score", "metadata"));
}

static bool is_full(const json_t *record)
{
    return pick(record, "metadata.definition.scenario_id") != NULL;
}

static bool is_lite(const json_t *record)
{
    return has_members(record, LIST("scenario_id", "validation_decision"));
}

/* How many directories a trace lies below its output.jsonl. */
static int trace_depth(const char *trace_path)
{
    return path_name_is(trace_path, 1, LIST("hf", "lite"));
}

/* The first trace of this name and kind in one of the directories. */
static json_t *find_trace(struct reading *reading, const char *const *directories, const char *name,
                          const char *const *lines, bool (*is_kind)(const json_t *record))
{
    for (; *directories && is_plain_name(name); directories++) {
        g_autofree char *relative = g_strconcat(*directories, name, NULL);
        json_t *trace =
            read_beside_with_transcript(reading, relative, lines, gaia2_transcript_lines);
        if (is_kind(trace))
            return trace;
        json_decref(trace);
    }
    return NULL;
}

/* The directories above a path, or failing that those on the machine that wrote the trace. */
static json_t *run_in_place(struct gaia2_parts parts, const char *path, int depth)
{
    const char *written = pick_text(parts.row, "trace_id");
    g_autofree char *here = path_name(path, depth + 2);

    if (written && !gaia2_is_phase(here)) {
        path = written;
        depth = trace_depth(written);
    }
    g_autofree char *phase = path_name(path, depth + 2), *config = path_name(path, depth + 1);
    parts.phase = phase;
    parts.config = config;
    return gaia2_run_new(&parts);
}

static bool emit(struct reading *reading, json_t *run, const json_t *origin, uint64_t line)
{
    if (!pick(run, "condition") && !reading->options->condition)
        reading_notice(reading, "without full traces or the standard directories, Gaia2 runs count "
                                "as baseline; give --condition for noise or agent2agent");
    return reading_emit(reading, run, origin, line);
}

static bool read_trace(struct reading *reading, const json_t *trace, uint64_t line)
{
    g_autofree char *name = path_name(reading->path, 0);
    int depth = trace_depth(reading->path);
    struct gaia2_parts parts = {.trace_name = name};
    json_auto_t *twin = NULL;

    if (depth && is_full(trace))
        twin = find_trace(reading, LIST("../lite/"), name, gaia2_lite_lines, is_lite);
    else if (depth)
        twin = find_trace(reading, LIST("../hf/"), name, gaia2_full_lines, is_full);
    parts.full = is_full(trace) ? trace : twin;
    parts.lite = is_full(trace) ? twin : trace;
    json_auto_t *run = run_in_place(parts, reading->path, depth);
    return emit(reading, run, trace, line);
}

/* A run that timed out has a row but no trace. It waits for one that has, to learn who ran. */
struct output {
    json_t *traced;  /* the first run that had a trace */
    json_t *waiting; /* [run, row, line] for each run before it */
};

static bool emit_untraced(struct reading *reading, const struct output *output, json_t *run,
                          const json_t *row, uint64_t line)
{
    const char *id = pick_text(output->traced, "id");
    g_autofree char *task = pick_label(run, "task"), *trial = pick_label(run, "trial");

    put_members(run, output->traced, LIST("agent", "benchmark", "condition", "variant"));
    if (id && !pick(run, "id"))
        put_format(run, "id", "%s_run_%s%s", task, trial, strrchr(id, '_'));
    return emit(reading, run, row, line);
}

static bool emit_waiting(struct reading *reading, struct output *output)
{
    json_auto_t *waiting = output->waiting;
    size_t index;
    json_t *entry;

    output->waiting = json_array();
    json_array_foreach (waiting, index, entry) {
        if (!emit_untraced(reading, output, json_array_get(entry, 0), json_array_get(entry, 1),
                           json_integer_value(json_array_get(entry, 2))))
            return false;
    }
    return true;
}

static bool read_row(struct reading *reading, const struct record *record, struct output *output)
{
    g_autofree char *name = path_name(pick_text(record->value, "trace_id"), 0);
    json_auto_t *full = find_trace(reading, LIST("hf/", ""), name, gaia2_full_lines, is_full);
    json_auto_t *lite = find_trace(reading, full ? LIST("lite/") : LIST("lite/", ""), name,
                                   gaia2_lite_lines, is_lite);
    json_auto_t *run =
        run_in_place((struct gaia2_parts){record->value, full, lite, name}, reading->path, 0);

    if (full || lite) {
        if (!output->traced)
            output->traced = json_incref(run);
        return emit_waiting(reading, output) && emit(reading, run, record->value, record->line);
    }
    json_array_append_new(output->waiting,
                          json_pack("[OOI]", run, record->value, (json_int_t)record->line));
    return (!output->traced && json_array_size(output->waiting) < MOST_WAITING) ||
           emit_waiting(reading, output);
}

static bool read_record(struct reading *reading, const struct record *record, void *output)
{
    if (is_full(record->value) || is_lite(record->value))
        return read_trace(reading, record->value, record->line);
    if (!is_row(record->value))
        return reject_foreign(reading, record, "task_id, trace_id, score or metadata");
    return read_row(reading, record, output);
}

static void read_file(struct reading *reading)
{
    g_autoptr(shape_t) shape = reading_shape(reading, "", gaia2_row_lines);
    struct output output = {.waiting = json_array()};

    shape_add(shape, "", gaia2_full_lines);
    shape_add(shape, "", gaia2_lite_lines);
    reading_shape_transcript(reading, shape, "", gaia2_transcript_lines);
    if (reading_scan(reading, &(struct scan_plan){shape, read_record, &output}))
        emit_waiting(reading, &output);
    json_decref(output.waiting);
    json_decref(output.traced);
}

static bool recognises(const struct source_start *start)
{
    const json_t *record = start->record;

    return (is_row(record) && pick(record, "metadata.scenario_id")) ||
           (is_lite(record) && pick(record, "per_agent_interaction_histories")) ||
           (start->whole && is_full(record));
}

/* Whether the walk that met this trace also reads an output.jsonl that lists it, or its twin. */
static bool is_read_with_another(const struct source_start *start)
{
    int depth = trace_depth(start->path);
    g_autofree char *parent = g_path_get_dirname(start->path);
    g_autofree char *home = depth ? g_path_get_dirname(parent) : g_strdup(parent);
    g_autofree char *name = path_name(start->path, 0);
    g_autofree char *twin = g_strconcat("../hf/", name, NULL);
    g_autofree char *output = g_build_filename(home, "output.jsonl", NULL);
    g_autofree char *listed = g_strconcat("/", name, "\"", NULL), *rows = NULL;
    struct stat status;

    if (!g_str_has_prefix(home, start->root) || !g_str_has_suffix(name, ".json"))
        return false;
    if (path_name_is(start->path, 1, LIST("lite")) && path_has_sibling(start, twin))
        return true;
    return stat(output, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size < MOST_SEARCHED && g_file_get_contents(output, &rows, NULL, NULL) &&
           strstr(rows, listed);
}

/* Scenarios that are yet to be run, and oracle runs, have a trace's form but no agent. */
static bool is_companion(const struct source_start *start)
{
    const json_t *record = start->record;

    if (has_members(record, LIST("run_configurations", "statistics")) ||
        (record && path_name_is(start->path, 0, LIST("benchmark_stats.json"))))
        return true;
    if (!recognises(start) || is_row(record))
        return false;
    return !pick_first(record, LIST("metadata.simulation.agent_id", "metadata.simulation.model_id",
                                    "main_agent_type", "model_id")) ||
           (start->root && is_read_with_another(start));
}

const struct format format_gaia2 = {
    .name = "gaia2",
    .summary = "Gaia2 and ARE output, with its traces",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_file,
    .is_harness = true,
    .single_pass = true,
    .marks_tool_errors = true,
};
