/* HAL's <run id>_UPLOAD.json: one pass of one agent over a benchmark. A task's facts are spread
 * over the file, so they are gathered first and its runs emitted at the end. */
#include "daemon/logs/formats/hal/hal.h"

#include <string.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/value.h"

static bool is_encrypted(const json_t *record)
{
    return json_object_get(record, "encrypted_data") && json_object_get(record, "salt");
}

static bool recognises(const struct source_start *start)
{
    const json_t *config = json_object_get(start->record, "config");
    return is_encrypted(start->record) ||
           (json_object_get(config, "agent_name") && json_object_get(config, "benchmark_name") &&
            json_object_get(config, "run_id"));
}

/* stem is a path up to the end of a run id. */
static bool is_run(const char *stem)
{
    static const char *const endings[] = {"_UPLOAD.json", "_RAW_SUBMISSIONS.jsonl", "_verbose.log",
                                          "_UPLOAD.json.gz", "_UPLOAD.json.zst"};

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strconcat(stem, endings[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

static bool is_in_run_directory(const char *path, const char *root)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(directory);
    g_autofree char *stem = g_build_filename(directory, name, NULL);

    return is_run(stem) ||
           (strlen(directory) > strlen(root) && is_in_run_directory(directory, root));
}

/* A run's directory also holds its raw outputs, its logs and a folder for each task. */
static bool is_companion(const struct source_start *start)
{
    static struct pattern upload = {"_UPLOAD\\.json(?:\\.gz|\\.zst)?$"};
    static struct pattern repeats = {
        "_(?:RAW_SUBMISSIONS|WALL_CLOCK_TIMES)\\.jsonl(?:\\.gz|\\.zst)?$"};
    static struct pattern ending = {"(?:\\.json|\\.log|_verbose\\.log)(?:\\.gz|\\.zst)?$"};

    if (!start->path || recognises(start) || pattern_matches(&upload, start->path))
        return false;
    if (pattern_matches(&repeats, start->path))
        return true;
    g_autofree char *stem = pattern_replace(&ending, start->path, "");
    return start->root && (is_run(stem) || is_in_run_directory(start->path, start->root));
}

static void task_free(void *element)
{
    struct hal_task *task = element;
    g_free(task->id);
    g_free(task->messages);
    g_free(task->tools);
    hal_forget_facts(task);
    g_free(task);
}

/* NULL when the id is neither text nor an integer. */
static struct hal_task *task_of(struct hal_file *file, const json_t *id, uint64_t line)
{
    g_autofree char *digits = json_is_integer(id)
                                  ? g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(id))
                                  : NULL;
    const char *name = digits ? digits : json_string_value(id);
    return name ? hal_task_named(file, name, line) : NULL;
}

static void mark_listed(struct hal_file *file, const json_t *ids, int listed, uint64_t line)
{
    for (size_t i = 0; i < json_array_size(ids); i++) {
        struct hal_task *task = task_of(file, json_array_get(ids, i), line);
        if (task)
            task->listed = listed;
    }
}

static void take_result(struct hal_file *file, const struct record *record)
{
    json_t *result = record->value;

    /* On SWE-bench, HAL lists a task with an empty patch as neither solved nor failed. */
    if (g_str_equal(record->key, "empty_patch_ids"))
        mark_listed(file, result, HAL_FAILED, record->line);
    struct hal_task *task = hal_task_named(file, record->key, record->line);
    hal_note_transcript(file, task, result);
    json_object_del(result, "conversation_history@");
    hal_note_facts(file, task, result);
}

static void add_call(struct hal_task *task, const json_t *usage)
{
    static const char *const counts[] = {"prompt_tokens", "completion_tokens", "input_tokens",
                                         "output_tokens"};
    size_t first = pick_number(usage, counts[0]) >= 0 ? 0 : 2;

    task->calls++;
    task->tokens +=
        number_or(pick(usage, counts[first]), 0) + number_or(pick(usage, counts[first + 1]), 0);
}

static void add_latency(struct hal_task *task, double seconds)
{
    task->call_seconds += seconds >= 0 ? seconds : 0;
    task->timed_calls += seconds >= 0;
}

/* The older layout: an array of calls. */
static void take_call(struct hal_file *file, const struct record *record)
{
    const json_t *summary = json_object_get(record->value, "summary"), *usage;
    struct hal_task *task =
        task_of(file, json_object_get(record->value, "weave_task_id"), record->line);
    const char *model;

    if (!task)
        return;
    hal_note_transcript(file, task, record->value);
    json_object_foreach (json_object_get(summary, "usage"), model, usage)
        add_call(task, usage);
    add_latency(task, pick_number(summary, "weave.latency_ms") / 1000);
}

/* The newer layout: each task's calls under its id. */
static void take_task_calls(struct hal_file *file, const struct record *record)
{
    const json_t *calls = json_object_get(record->value, "call_metadata");
    struct hal_task *task = hal_task_named(file, record->key, record->line);

    hal_note_transcript(file, task, record->value);
    for (size_t i = 0; i < json_array_size(calls); i++) {
        const json_t *call = json_array_get(calls, i);
        struct error untimed;
        int64_t start, end;
        add_call(task, json_object_get(call, "usage"));
        if (value_time(json_object_get(call, "started_at"), (struct spelling){0}, &start,
                       &untimed) &&
            value_time(json_object_get(call, "ended_at"), (struct spelling){0}, &end, &untimed))
            add_latency(task, (double)(end - start) / G_USEC_PER_SEC);
    }
}

static bool emit_all(struct hal_file *file, const struct record *record)
{
    const json_t *results = json_object_get(record->value, "results");
    json_auto_t *shared = hal_shared_fields(json_object_get(record->value, "config"));

    file->document = record->value;
    file->shared = shared;
    mark_listed(file, json_object_get(results, "failed_tasks"), HAL_FAILED, record->line);
    mark_listed(file, json_object_get(results, "successful_tasks"), HAL_SUCCEEDED, record->line);
    hal_match_listed_scores(file, results);

    bool go_on = hal_name_is_unshared(file), any_outcome = false;
    for (guint i = 0; go_on && i < file->tasks->len; i++) {
        const struct hal_task *task = file->tasks->pdata[i];
        any_outcome |= hal_has_outcome(task);
        go_on = !hal_has_outcome(task) || hal_emit_task(file, task);
    }
    if (go_on && !any_outcome && file->tasks->len)
        return reading_refuse(file->reading,
                              "no task has an outcome: there is no reward or score "
                              "in raw_eval_results, and no results.successful_tasks");
    if (go_on && !file->tasks->len)
        reading_notice(file->reading, "a HAL file holds no tasks");
    bool has_variations = json_is_true(pick(record->value, "config.prompt_sensitivity"));
    reading_compare(file->reading, hal_headline(has_variations ? NULL : results));
    return go_on;
}

static void forget_tasks(struct hal_file *file)
{
    g_hash_table_remove_all(file->by_id);
    g_ptr_array_set_size(file->tasks, 0);
    json_object_clear(file->action_names);
    json_decref(g_steal_pointer(&file->listed_scores));
    file->held_bytes = file->transcript_bytes = 0;
}

static bool take_record(struct reading *reading, const struct record *record, void *context)
{
    struct hal_file *file = context;
    const json_t *document = record->list ? record->document : record->value;
    const char *run_id = json_text_at(json_object_get(document, "config"), "run_id");

    if (g_strcmp0(run_id, file->run_id) != 0) { /* files joined into one stream */
        forget_tasks(file);
        g_free(file->run_id);
        file->run_id = g_strdup(run_id);
    }
    if (file->held_bytes > LIMIT_KEPT_BYTES)
        return reading_refuse(
            reading,
            "the file is too large: without their transcripts its tasks take over %d MiB of memory",
            LIMIT_KEPT_BYTES / MIB);
    if (!record->list)
        return emit_all(file, record);
    if (g_str_equal(record->list, "raw_logging_results"))
        (record->key ? take_task_calls : take_call)(file, record);
    else if (!hal_take_other_layout(file, record) && record->key)
        take_result(file, record);
    return true;
}

static void read_hal(struct reading *reading)
{
    static const char *const lines[] = {"config",
                                        "results.successful_tasks",
                                        "results.accuracy",
                                        "results.success_rate",
                                        "results.average_score",
                                        "results.average_correctness",
                                        "results.failed_tasks",
                                        "results.latencies.*.last_call_timestamp",
                                        "results.latencies.*.total_time",
                                        "wall_clock_times",
                                        "raw_eval_results each",
                                        "raw_eval_results.* head=300",
                                        "raw_logging_results each",
                                        "raw_logging_results[].weave_task_id",
                                        "raw_logging_results[].summary.usage",
                                        "raw_logging_results[].summary.weave.latency_ms",
                                        "raw_logging_results.*.call_metadata",
                                        NULL};
    static const char *const header[] = {"config", NULL};
    g_autoptr(shape_t) shape = reading_shape(reading, "raw_eval_results.*", hal_result_lines);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(task_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    json_auto_t *action_names = json_object();
    struct hal_file file = {reading, tasks, by_id, .action_names = action_names};

    shape_add(shape, "", lines);
    shape_add(shape, "", hal_other_layout_lines);
    hal_shape_transcript(reading, shape);
    if (is_encrypted(reading->start->record))
        reading_refuse(reading, "this HAL trace is encrypted; unpack it with hal-decrypt first");
    else
        reading_scan(reading, &(struct scan_plan){shape, take_record, &file, header});
    g_free(file.run_id);
    json_decref(file.listed_scores);
}

const struct format format_hal = {
    .name = "hal",
    .summary = "HAL harness *_UPLOAD.json files",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_hal,
    .is_harness = true,
    .single_pass = true,
};
