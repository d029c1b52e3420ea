/* lm-evaluation-harness with --log_samples: samples_TASK_STAMP.jsonl has a row for each question
 * and filter, and results_STAMP.json beside it says who ran. */
#include "daemon/logs/formats/model_evals/questions.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/record/pattern.h"

static const char *const row_lines[] = {
    "* head=40",  "doc type", "arguments type",
    "resps type", "doc_id",   "doc_hash",
    "filter",     "metrics",  "filtered_resps[][] head=40",
    NULL,
};

static const char *const results_lines[] = {
    "results",
    "n-samples",
    "n-shot",
    "model_name",
    "config.model_args",
    "config.gen_kwargs",
    "config.use_cache",
    "system_instruction_sha",
    "chat_template_sha",
    "fewshot_as_multiturn",
    NULL,
};

struct samples {
    const char *task; /* of the harness, which is the benchmark; "" when it is unknown */
    json_t *results, *common;
    char *filter, *metric; /* those that count */
    json_t *filters;       /* all, as keys */
};

static json_t *of_task(const struct samples *samples, const char *member)
{
    return json_object_get(pick(samples->results, member), samples->task);
}

/* Older versions keep arguments as they were typed: "a=1,b=2". */
static void put_arguments(json_t *settings, json_t *arguments)
{
    g_auto(GStrv) pairs = g_strsplit(json_string_value(arguments) ?: "", ",", -1);

    json_object_update(settings, arguments);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) sides = g_strsplit(*pair, "=", 2);
        if (sides[0] && sides[1])
            put_text(settings, g_strstrip(sides[0]), g_strstrip(sides[1]));
    }
}

static void put_agent(json_t *agent, const struct samples *samples)
{
    const json_t *results = samples->results;
    json_t *settings = put_object(agent, "settings");

    put(agent, "model", pick(results, "model_name"));
    put_arguments(settings, pick(results, "config.model_args"));
    put_arguments(settings, pick(results, "config.gen_kwargs"));
    for (const char *const *name = LIST("model", "pretrained", "batch_size", "device",
                                        "num_concurrent", "trust_remote_code", "timeout");
         *name; name++)
        json_object_del(settings, *name);
    put_members(settings, results, LIST("system_instruction_sha", "chat_template_sha"));
    if (number_or(of_task(samples, "n-shot"), 0) > 0) {
        put(settings, "num_fewshot", of_task(samples, "n-shot"));
        put_members(settings, results, LIST("fewshot_as_multiturn"));
    }
}

/* --scorer is METRIC, FILTER or METRIC,FILTER. */
static bool choose(struct reading *reading, struct samples *samples, const json_t *row)
{
    g_auto(GStrv) wanted = g_strsplit(reading->options->scorer ?: "", ",", 2);
    json_auto_t *metrics = json_object();
    json_t *name;
    size_t index;

    json_array_foreach (pick(row, "metrics"), index, name)
        json_object_set(metrics, json_string_value(name),
                        json_object_get(row, json_string_value(name) ?: "") ?: json_null());
    for (const char *const *usual = LIST("acc", "acc_norm", "exact_match"); *usual; usual++)
        put(metrics, *usual, pick(row, *usual));

    bool names_metric = wanted[0] && (wanted[1] || json_object_get(metrics, wanted[0]));
    const char *filter = names_metric ? wanted[1] : wanted[0];
    samples->filter = filter ? g_strdup(filter) : pick_label(row, "filter");
    samples->metric = question_choose_metric(reading, metrics, names_metric ? wanted[0] : NULL);
    return samples->metric != NULL;
}

/* The other metrics of a multiple choice weigh the choices otherwise, and may pick another. */
static void put_confidence(const struct reading *reading, json_t *run, const json_t *row)
{
    json_auto_t *logprobs = json_array();
    json_t *response;
    size_t index;

    json_array_foreach (pick(row, "filtered_resps"), index, response) {
        if (json_array_size(response) == 2 && !isnan(number_or(json_array_get(response, 0), NAN)))
            json_array_append(logprobs, json_array_get(response, 0));
    }
    /* For mutual information, each choice is asked again without the question. */
    size_t choices = json_array_size(pick(row, "filtered_resps"));
    question_put_confidence(reading, run, logprobs,
                            json_object_get(row, "acc_mutual_info") ? choices / 2 : choices);
}

static json_t *first_text(json_t *value)
{
    return json_is_array(value) ? first_text(json_array_get(value, 0)) : value;
}

static void put_transcript(json_t *run, const json_t *row)
{
    json_t *prompt = first_text(pick(row, "arguments@.gen_args_0.arg_0"));
    bool generated = json_is_object(pick(row, "arguments@.gen_args_0.arg_1"));

    if (!prompt)
        return;
    message_add(run, "user", prompt);
    if (generated)
        message_add(run, "assistant", first_text(pick(row, "resps@")));
    notes_add(run, "target", pick(row, "target@"));
}

static bool read_row(struct reading *reading, const struct record *record, void *context)
{
    struct samples *samples = context;
    const json_t *row = record->value;
    g_autofree char *filter = pick_label(row, "filter");

    if (!pick(row, "doc_id"))
        return reject_foreign(reading, record, "doc_id");
    if (!samples->metric && !choose(reading, samples, row))
        return false;
    /* The rows of other filters grade the same answers. */
    put(samples->filters, filter, json_true());
    if (!g_str_equal(filter, samples->filter))
        return true;

    json_auto_t *run = json_copy(samples->common);
    put(run, "task", pick(row, "doc_id"));
    put(run, "question", pick(row, "doc_hash"));
    question_put_score(run, json_object_get(row, samples->metric));
    if (g_str_equal(samples->metric, "acc"))
        put_confidence(reading, run, row);
    put_transcript(run, row);
    return reading_emit(reading, run, row, record->line);
}

static void conclude(struct reading *reading, const struct samples *samples)
{
    g_autofree char *filters = list_keys(samples->filters);
    g_autofree char *key = g_strconcat(samples->metric, ",", samples->filter, NULL);

    if (!json_object_get(samples->filters, samples->filter)) {
        reading_refuse(reading, "--scorer %s is no metric of this log, and its filters are: %s",
                       reading->options->scorer, filters);
        return;
    }
    if (json_object_size(samples->filters) > 1 && !reading->options->scorer)
        reading_notice(reading, "answers are graded under the filter %s; --scorer picks among: %s",
                       samples->filter, filters);
    if (pick(samples->results, "config.use_cache"))
        reading_notice(reading, "an evaluation ran with --use_cache, so it may hold the answers of "
                                "an earlier one; ingest only one of them");
    reading_compare(reading, (struct headline){
                                 "a mean of",
                                 number_or(json_object_get(of_task(samples, "results"), key), NAN),
                                 pick_number(of_task(samples, "n-samples"), "effective")});
}

static void read_samples(struct reading *reading)
{
    static struct pattern samples_name = {"^samples_(.+)_(" STAMP ")\\.jsonl$"};
    g_autofree char *name = path_name(reading->path, 0);
    g_auto(GStrv) parts = pattern_groups(&samples_name, name);
    g_autofree char *results_name = parts ? g_strdup_printf("results_%s.json", parts[2]) : NULL;
    json_auto_t *results = parts ? read_beside(reading, results_name, results_lines) : NULL;
    json_auto_t *common = json_object(), *filters = json_object();
    struct samples samples = {parts ? parts[1] : "", results, common, .filters = filters};

    put_text(common, "benchmark", samples.task);
    question_put_stamp(common, parts ? parts[2] : NULL);
    if (results)
        put_agent(put_object(common, "agent"), &samples);
    scan_records(reading, row_lines, LIST("arguments@", "resps@", "target@"), read_row, &samples);
    if (samples.metric && !reading->stopped)
        conclude(reading, &samples);
    g_free(samples.filter);
    g_free(samples.metric);
}

static bool recognises(const struct source_start *start)
{
    return has_members(start->record, LIST("doc_id", "resps", "filtered_resps"));
}

static bool is_companion(const struct source_start *start)
{
    return has_members(start->record, LIST("results", "configs", "n-shot"));
}

const struct format format_lm_eval = {
    .name = "lm-eval",
    .summary = "lm-evaluation-harness's logged samples",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_samples,
    .is_harness = true,
    .single_pass = true,
    .yields_to_fields = true,
};
