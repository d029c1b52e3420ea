/* SWE-bench reports. One is a single run of a set: lists of task ids, or a member for each task.
 * Only the harness's current summary lists every task; the others need the size of the set. */
#include <string.h>

#include "daemon/base/digest.h"
#include "daemon/logs/formats/harness.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/record/pattern.h"

/* The lists that name tasks. Where a task is in several, the last one here decides. */
static const struct task_list {
    const char *name;
    const char *error; /* why its tasks have no grade; NULL when they have one */
    bool resolved;
} task_lists[] = {
    {"generated"},
    {"no_generation"},
    {"with_logs"},
    {"applied"},
    {"no_apply"},
    {"unresolved_ids"},
    {"empty_patch_ids"},
    {"incomplete_ids", "no prediction"},
    {"no_logs", "no logs"},
    {"install_fail", "the install failed"},
    {"reset_failed", "the reset failed"},
    {"test_errored", "the tests ended in an error"},
    {"test_timeout", "the tests timed out"},
    {"error_ids", "the evaluation ended in an error"},
    {"resolved", .resolved = true},
    {"resolved_ids", .resolved = true},
};

/* RUN/MODEL/TASK/ and then a file. */
static struct pattern task_directory = {"/run_evaluation/([^/]+)/([^/]+)/[^/]+/([^/]+)$"};

static bool is_summary(const json_t *report)
{
    return has_members(report, LIST("total_instances", "resolved_instances"));
}

static bool is_by_task(const json_t *report)
{
    const json_t *first = json_object_iter_value(json_object_iter((json_t *)report));
    return has_members(first, LIST("resolved", "patch_exists"));
}

/* {TASK: {success} or {status, reason}} */
static json_t *outcomes_of(const json_t *report)
{
    json_t *outcomes = json_object(), *value;
    const char *task;
    size_t index;

    json_object_foreach (is_by_task(report) ? (json_t *)report : NULL, task, value)
        put(put_object(outcomes, task), "success", pick(value, "resolved"));
    for (const struct task_list *list = task_lists; list < task_lists + G_N_ELEMENTS(task_lists);
         list++) {
        json_auto_t *outcome = list->error
                                   ? json_pack("{ss, ss}", "status", "error", "reason", list->error)
                                   : json_pack("{sb}", "success", list->resolved);
        json_array_foreach (pick(report, list->name), index, value)
            json_object_set(outcomes, json_string_value(value), outcome);
    }
    return outcomes;
}

/* The harness puts model and run into the names of its files. Any other report is known by its
 * outcomes. */
static json_t *common_fields(const struct reading *reading, const json_t *report,
                             const json_t *outcomes)
{
    static struct pattern summary_name = {"^(.+)\\.([^.]+)\\.json$"};
    g_autofree char *name = path_name(reading->path, 0), *digest = digest_json(outcomes);
    g_auto(GStrv) named = is_summary(report) ? pattern_groups(&summary_name, name) : NULL;
    g_auto(GStrv) placed = reading->path ? pattern_groups(&task_directory, reading->path) : NULL;
    const char *model = named ? named[1] : placed ? placed[2] : NULL;
    json_t *run = json_pack("{ss, si}", "benchmark", "swe-bench", "trial", 0);

    put_format(run, "batch", "%.12s", digest);
    put_text(run, "batch", named ? named[2] : placed ? placed[1] : NULL);
    if (model)
        put_text(put_object(run, "agent"), "model", model);
    return run;
}

/* A task is REPOSITORY-NUMBER. */
static void put_task(json_t *run, const char *task)
{
    const char *number = strrchr(task, '-');

    put_text(run, "task", task);
    if (number)
        put_format(run, "group", "%.*s", (int)(number - task), task);
}

static bool read_report(struct reading *reading, const struct record *record, void *context)
{
    const json_t *report = record->value;
    json_auto_t *outcomes = outcomes_of(report);
    json_auto_t *common = common_fields(reading, report, outcomes);
    double total = pick_number(report, "total_instances");
    const char *task;
    json_t *outcome;

    (void)context;
    if (!is_summary(report) && !reading->options->task_count)
        return reading_refuse(reading, "this SWE-bench report leaves tasks out; give the size of "
                                       "the set, such as --task-count 300 for Lite or 500 for "
                                       "Verified");
    json_object_foreach (outcomes, task, outcome) {
        json_auto_t *run = json_copy(common);
        put_task(run, task);
        json_object_update(run, outcome);
        if (!reading_emit(reading, run, json_object_get(report, task), record->line))
            return false;
    }
    reading_compare(reading, (struct headline){"a resolved rate of",
                                               pick_number(report, "resolved_instances") / total,
                                               total, true, true});
    return true;
}

static void read_reports(struct reading *reading)
{
    g_autoptr(shape_t) shape = reading_shape(reading, "*", LIST("resolved", "patch_exists"));

    shape_add(shape, "", LIST("total_instances", "resolved_instances"));
    for (size_t i = 0; i < G_N_ELEMENTS(task_lists); i++)
        shape_add(shape, "", LIST(task_lists[i].name));
    reading_scan(reading, &(struct scan_plan){shape, read_report});
}

static bool recognises(const struct source_start *start)
{
    return is_summary(start->record) || is_by_task(start->record) ||
           has_members(start->record, LIST("no_generation", "resolved"));
}

/* A task's other files, and its report too once the run has a summary. */
static bool is_companion(const struct source_start *start)
{
    g_auto(GStrv) parts = start->root ? pattern_groups(&task_directory, start->path) : NULL;
    g_autofree char *summary =
        parts ? g_strdup_printf("../../../../../%s.%s.json", parts[2], parts[1]) : NULL;

    return parts &&
           (!g_str_has_prefix(parts[3], "report.json") || path_has_sibling(start, summary));
}

const struct format format_swe_bench = {
    .name = "swe-bench",
    .summary = "SWE-bench reports",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_reports,
    .is_harness = true,
    .single_pass = true,
    .yields_to_fields = true,
};
