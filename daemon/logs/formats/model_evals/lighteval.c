/* lighteval with --save-details: details/MODEL/STAMP/details_TASK_STAMP.parquet has a row for each
 * question, and results/MODEL/results_STAMP.json has the settings and the means. */
#include <string.h>

#include "daemon/logs/formats/model_evals/questions.h"
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/record/pattern.h"

static const char *const row_lines[] = {
    "doc.id",
    "doc.task_name",
    "doc.choices[] type",
    "doc.query type hash",
    "metric",
    "model_response.logprobs",
    NULL,
};

static const char *const results_lines[] = {
    "results",
    "config_general.model_config",
    "config_tasks.*.metrics[].metric_name",
    "config_tasks.*.metrics[].sample_level_fn",
    NULL,
};

struct details {
    json_t *results, *common;
    char *task, *metric; /* of the first row */
};

static json_t *read_results(struct reading *reading, const char *model, const char *stamp)
{
    g_autoptr(GString) path = g_string_new("../../../");

    for (const char *slash = model; (slash = strchr(slash, '/')); slash++)
        g_string_append(path, "../");
    g_string_append_printf(path, "results/%s/results_%s.json", model, stamp);
    return read_beside(reading, path->str, results_lines);
}

static void put_agent(json_t *agent, const char *model, const json_t *config)
{
    json_t *settings = put_object(agent, "settings");

    put_text(agent, "model", model);
    json_object_update(settings, pick(config, "generation_parameters"));
    put_members(settings, config, LIST("system_prompt", "revision", "dtype"));
}

/* Whether the metric grades the choice with the highest log-probability, as it is. */
static bool grades_likeliest_choice(const struct details *details)
{
    const json_t *task = json_object_get(pick(details->results, "config_tasks"), details->task);
    json_t *metric;
    size_t index;

    json_array_foreach (pick(task, "metrics"), index, metric) {
        if (pick_is(metric, "metric_name", details->metric))
            return pick_is(metric, "sample_level_fn",
                           "LoglikelihoodAcc(logprob_normalization=None)");
    }
    return false;
}

static void put_transcript(json_t *run, const json_t *row)
{
    json_t *answer = json_array_get(pick(row, "model_response@.text"), 0);

    if (!pick(row, "doc@"))
        return;
    message_add(run, "user", pick(row, "doc@.query"));
    if (answer)
        put(message_add(run, "assistant", answer), "reasoning",
            json_array_get(pick(row, "model_response@.reasonings"), 0));
}

static bool read_row(struct reading *reading, const struct record *record, void *context)
{
    struct details *details = context;
    const json_t *row = record->value;

    if (!pick(row, "doc.id") || !pick(row, "metric"))
        return reading_refuse(reading, "this Parquet file lacks the columns doc and metric, which "
                                       "lighteval 0.13 writes");
    if (!details->metric) {
        details->task = pick_label(row, "doc.task_name");
        details->metric =
            question_choose_metric(reading, pick(row, "metric"), reading->options->scorer);
    }
    if (!details->metric)
        return false;

    json_auto_t *run = json_copy(details->common);
    put(run, "benchmark", pick(row, "doc.task_name"));
    put(run, "task", pick(row, "doc.id"));
    put(run, "question", pick(row, "doc.query#"));
    question_put_score(run, json_object_get(pick(row, "metric"), details->metric));
    if (grades_likeliest_choice(details))
        question_put_confidence(reading, run, pick(row, "model_response.logprobs"),
                                json_array_size(pick(row, "doc.choices")));
    put_transcript(run, row);
    return reading_emit(reading, run, row, record->line);
}

static void read_details(struct reading *reading)
{
    static struct pattern place = {"^.*/details/(.+)/(" STAMP ")/[^/]+$"};
    g_auto(GStrv) parts = reading->path ? pattern_groups(&place, reading->path) : NULL;
    json_auto_t *results = parts ? read_results(reading, parts[1], parts[2]) : NULL;
    json_auto_t *common = json_object();
    g_autoptr(shape_t) shape = reading_shape(reading, "", row_lines);
    struct details details = {results, common};

    question_put_stamp(common, parts ? parts[2] : NULL);
    if (parts)
        put_agent(put_object(common, "agent"), parts[1],
                  pick(results, "config_general.model_config"));
    reading_shape_transcript(
        reading, shape, "",
        LIST("doc@.query", "model_response@.text", "model_response@.reasonings"));
    if (reading_scan_parquet(reading, &(struct scan_plan){shape, read_row, &details}) &&
        details.metric) {
        const json_t *means = json_object_get(pick(results, "results"), details.task);
        double mean = number_or(json_object_get(means, details.metric), NAN);
        reading_compare(reading, (struct headline){"a mean of", mean, NAN});
    }
    g_free(details.task);
    g_free(details.metric);
}

/* An upload has no name, and no other format is Parquet. */
static bool recognises(const struct source_start *start)
{
    static struct pattern name = {"/details_[^/]+\\.parquet(?:\\.gz|\\.zst)?$"};
    return g_str_has_prefix(start->head, "PAR1") &&
           (!start->root || pattern_matches(&name, start->path));
}

static bool is_companion(const struct source_start *start)
{
    return has_members(start->record, LIST("config_general", "results"));
}

const struct format format_lighteval = {
    .name = "lighteval",
    .summary = "lighteval's details, through DuckDB",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_details,
    .is_harness = true,
    .single_pass = true,
};
