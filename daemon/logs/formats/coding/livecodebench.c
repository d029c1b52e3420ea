/* LiveCodeBench's *_eval_all.json: an array of problems, each with a verdict for every answer. The
 * model is only in the directory's name, and scenario and temperature only in the file's. */
#include "daemon/logs/formats/harness.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/record/pattern.h"

/* Scenario, temperature, and whether it reasoned step by step. */
#define STEM "^Scenario\\.([a-z]+)_\\d+_([0-9.]+?)(_cot)?"

static const char *const problem_lines[] = {
    "question_id",           "id",       "test_id",    "contest_id",
    "contest_date",          "platform", "difficulty", "graded_list",
    "output_list type hash", NULL,
};

static json_t *common_fields(const char *path)
{
    static struct pattern results_name = {STEM "_eval_all\\.json$"};
    g_autofree char *name = path_name(path, 0), *model = path_name(path, 1);
    g_auto(GStrv) parts = pattern_groups(&results_name, name);
    json_t *run = json_pack("{ss}", "benchmark", "livecodebench");

    if (!parts)
        return run;
    json_t *agent = put_object(run, "agent"), *settings = put_object(agent, "settings");
    put_text(agent, "model", model);
    put_text(settings, "temperature", parts[2]);
    put(settings, "chain_of_thought", *parts[3] ? json_true() : NULL);
    if (!g_str_equal(parts[1], "codegeneration"))
        put_format(run, "benchmark", "livecodebench-%s", parts[1]);
    return run;
}

/* Two scenarios ask several things about one question. */
static void put_task(json_t *run, const json_t *problem)
{
    g_autofree char *question = pick_label(problem, "question_id");
    g_autofree char *part = pick_label(problem, pick(problem, "test_id") ? "test_id" : "id");

    put_format(run, "task", "%s%s%s", question, *part ? "/" : "", part);
    put(run, "group", pick(problem, "contest_id"));
    put(run, "task_released", pick(problem, "contest_date"));
    put_members(put_object(run, "tags"), problem, LIST("difficulty", "platform"));
}

static void put_transcript(json_t *run, const json_t *problem, size_t trial)
{
    if (!pick(problem, "output_list@"))
        return;
    message_add(run, "user", pick(problem, "question_content@"));
    message_add(run, "assistant", json_array_get(pick(problem, "output_list@"), trial));
    notes_add(run, NULL, json_array_get(pick(problem, "metadata@"), trial));
}

/* The log does not name its evaluation. The answers do, and grading them again changes none. */
static bool read_problem(struct reading *reading, const struct record *record, void *common)
{
    const json_t *problem = record->value;
    const char *batch = reading->options->batch;
    g_autofree char *answers = pick_label(problem, "output_list#");
    json_t *verdict;
    size_t trial;

    if (!json_array_size(pick(problem, "graded_list")))
        return reject_foreign(reading, record, "graded_list");
    json_array_foreach (pick(problem, "graded_list"), trial, verdict) {
        json_auto_t *run = json_copy(common);
        put_task(run, problem);
        put_number(run, "trial", (double)trial);
        put_format(run, "id", "%s:%zu", batch ? batch : answers, trial);
        put(run, "success", verdict);
        put_transcript(run, problem, trial);
        if (!reading_emit(reading, run, problem, record->line))
            return false;
    }
    return true;
}

static void read_problems(struct reading *reading)
{
    json_auto_t *common = common_fields(reading->path);

    scan_records(reading, problem_lines, LIST("question_content@", "output_list@", "metadata@"),
                 read_problem, common);
}

static bool recognises(const struct source_start *start)
{
    return has_members(start->record, LIST("question_id", "output_list", "graded_list"));
}

/* The answers before grading, and the summary. */
static bool is_companion(const struct source_start *start)
{
    static struct pattern companion_name = {STEM "(?:_eval)?\\.json$"};
    g_autofree char *name = path_name(start->path, 0);

    return pattern_matches(&companion_name, name);
}

const struct format format_livecodebench = {
    .name = "livecodebench",
    .summary = "LiveCodeBench's graded answers",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_problems,
    .is_harness = true,
    .single_pass = true,
    .yields_to_fields = true,
};
