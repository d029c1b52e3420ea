/* HealthBench results, as simple-evals writes them: one document with a graded rubric for each
 * answer. Model, benchmark and time are only in the file's name. */
#include "daemon/logs/formats/harness.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"
#include "daemon/logs/record/pattern.h"

#define ANSWERS "metadata.example_level_metadata"
/* Benchmark, model, date and time. */
#define STEM "^(healthbench(?:_hard|_consensus)?)_(.+)_(\\d{8})_(\\d{6})(?:_DEBUG)?"

enum { MOST_POINTS = 10, CONSTRAINT_CHARACTERS = 100 };

static const char *const answer_lines[] = {
    "prompt_id",
    "completion_id",
    "score",
    "usage.total_tokens",
    "rubric_items[].criterion",
    "rubric_items[].points",
    "rubric_items[].criteria_met",
    "rubric_items[].tags",
    NULL,
};

struct results {
    json_t *common;
    json_t *repeats; /* how often each prompt has come */
};

static struct pattern results_name = {STEM "_allresults"};
static struct pattern companion_name = {STEM "\\.(?:html|json)$"};

static json_t *common_fields(const char *path)
{
    g_autofree char *name = path_name(path, 0);
    g_auto(GStrv) parts = pattern_groups(&results_name, name);
    json_t *run = json_object();

    if (!parts)
        return run;
    put_text(run, "benchmark", parts[1]);
    put_text(put_object(run, "agent"), "model", parts[2]);
    keep_as_former(run, "finished_at");
    json_auto_t *named = json_pack("{ss++}", "time", parts[3], "T", parts[4]);
    put_number(run, "finished_at", pick_time(named, "time"));
    return run;
}

/* Criteria are written for one example each, so rates are kept by their axis. */
static char *constraint_of(const json_t *item)
{
    const char *criterion = pick_text(item, "criterion");
    size_t index;
    json_t *tag;

    json_array_foreach (pick(item, "tags"), index, tag) {
        if (json_is_string(tag) && g_str_has_prefix(json_string_value(tag), "axis:"))
            return g_strdup(json_string_value(tag));
    }
    if (!criterion)
        return g_strdup("criterion");
    return g_utf8_substring(criterion, 0, MIN(g_utf8_strlen(criterion, -1), CONSTRAINT_CHARACTERS));
}

static json_t *violation_new(const json_t *item)
{
    g_autofree char *constraint = constraint_of(item);
    json_t *violation = json_object();

    put_text(violation, "constraint", constraint);
    put_number(violation, "severity", MIN(-pick_number(item, "points") / MOST_POINTS, 1));
    put(violation, "evidence", pick(item, "criterion"));
    return violation;
}

static void put_grades(json_t *run, const json_t *answer)
{
    json_auto_t *rubric = json_array(), *violations = json_array();
    bool can_earn = false;
    size_t index;
    json_t *item;

    json_array_foreach (pick(answer, "rubric_items"), index, item) {
        json_t *entry = json_object();
        put_members(entry, item, LIST("criterion", "points"));
        put(entry, "met", pick(item, "criteria_met"));
        json_array_append_new(rubric, entry);
        can_earn |= pick_number(item, "points") > 0;
        if (pick_number(item, "points") < 0 && json_is_true(pick(item, "criteria_met")))
            json_array_append_new(violations, violation_new(item));
    }
    if (json_array_size(rubric))
        put(run, "violations", violations);
    if (can_earn)
        put(run, "rubric", rubric);
    else if (!pick(answer, "score"))
        put_ungraded(run, "excluded", "unscored: the rubric has no positive points");
    put(run, "score", pick(answer, "score"));
}

/* Equal answers share a completion_id, so the digest of all conversations tells one evaluation
 * from another. Neither renaming the file nor grading it again changes that. */
static bool read_answer(struct reading *reading, const struct record *record, void *context)
{
    if (!record->list) {
        reading_compare(reading,
                        (struct headline){"a score of", pick_number(record->value, "score"), NAN,
                                          .clipped = true});
        return true;
    }
    struct results *results = context;
    const json_t *answer = record->value;
    json_auto_t *run = json_copy(results->common);
    g_autofree char *prompt = pick_label(answer, "prompt_id");
    g_autofree char *completion = pick_label(answer, "completion_id");
    g_autofree char *evaluation = pick_label(record->document, "convos#");
    json_int_t trial = count_up(results->repeats, prompt);

    put(run, "task", pick(answer, "prompt_id"));
    json_object_set_new(run, "trial", json_integer(trial));
    put_format(run, "id", "%s:%.16s:%" JSON_INTEGER_FORMAT, evaluation, completion, trial);
    put_grades(run, answer);
    healthbench_put_transcript(run, answer);
    add_resource(run, "tokens", pick_number(answer, "usage.total_tokens"));
    return reading_emit(reading, run, answer, record->line);
}

static void read_results(struct reading *reading)
{
    json_auto_t *common = common_fields(reading->path), *repeats = json_object();
    g_autoptr(shape_t) shape = reading_shape(reading, ANSWERS "[]", answer_lines);
    struct results results = {common, repeats};

    if (!pick(common, "agent") && !(reading->options->agent && reading->options->benchmark)) {
        reading_refuse(reading, "HealthBench names model and benchmark only in the name that it "
                                "gives a file; give --agent and --benchmark");
        return;
    }
    shape_add(shape, "", LIST("score", "convos type hash", ANSWERS " each"));
    reading_shape_transcript(reading, shape, ANSWERS "[]", healthbench_transcript_lines);
    reading_scan(reading, &(struct scan_plan){shape, read_answer, &results, LIST("convos#")});
}

static bool recognises(const struct source_start *start)
{
    return pick(json_array_get(pick(start->record, ANSWERS), 0), "rubric_items") != NULL;
}

/* The summary and the report that are written beside the results. */
static bool is_companion(const struct source_start *start)
{
    g_autofree char *name = path_name(start->path, 0);

    return pick(start->record, "overall_score:bootstrap_std") ||
           (pattern_matches(&companion_name, name) && (!start->record || start->whole) &&
            !recognises(start));
}

const struct format format_healthbench = {
    .name = "healthbench",
    .summary = "HealthBench results from simple-evals",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_results,
    .is_harness = true,
    .single_pass = true,
};
