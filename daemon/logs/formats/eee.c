/* Every Eval Ever instance rows. The aggregate record beside them adds scaffold and settings. */
#include "daemon/logs/formats/harness.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

static const char *const row_lines[] = {
    "evaluation_id",
    "evaluation_name",
    "evaluation_result_id",
    "model_id",
    "sample_id",
    "sample_hash",
    "interaction_type",
    "evaluation.score",
    "evaluation.is_correct",
    "error head=200",
    "messages[].turn_idx",
    "messages[].tool_calls[].name",
    "interactions as=messages",
    "token_usage.total_tokens",
    "performance.latency_ms",
    "performance.generation_time_ms",
    "metadata.epoch",
    "metadata.stop_reason",
    NULL,
};

struct rows {
    json_t *aggregate;
    json_t *metrics; /* for each evaluation, the evaluation_result_id whose rows are read */
    json_t *offered; /* every evaluation_result_id, as keys */
    json_t *repeats; /* how often each sample has come */
    json_t *questions;
    size_t runs;
};

static const json_t *generation_args(const json_t *aggregate, const json_t *row)
{
    json_t *results = pick(aggregate, "evaluation_results"), *result;
    size_t index;

    json_array_foreach (results, index, result) {
        if (json_equal(pick(result, "evaluation_name"), pick(row, "evaluation_name")))
            return pick(result, "generation_config.generation_args");
    }
    return pick(json_array_get(results, 0), "generation_config.generation_args");
}

static void put_agent(json_t *agent, const json_t *row, const json_t *args)
{
    const char *plan = pick_text(args, "eval_plan.name");
    json_t *settings = put_object(agent, "settings");

    put_text(agent, "model", pick_text(row, "model_id"));
    if (g_strcmp0(plan, "plan") != 0) /* Inspect's name for any plan */
        put_text(agent, "scaffold", plan);
    put_members(settings, args,
                LIST("temperature", "top_p", "top_k", "max_tokens", "reasoning", "prompt_template",
                     "agentic_eval_config", "max_attempts"));
    put_members(settings, pick(args, "eval_plan"), LIST("steps", "config"));
    json_object_update(settings, pick(args, "eval_limits"));
}

/* A run that several metrics scored has a row for each. */
static bool is_chosen_metric(const struct reading *reading, struct rows *rows, const json_t *row,
                             const char *evaluation)
{
    const char *metric = pick_text(row, "evaluation_result_id");
    const char *wanted = reading->options->scorer;

    if (!metric)
        return true;
    put(rows->offered, metric, json_true());
    if (!json_object_get(rows->metrics, evaluation))
        put_text(rows->metrics, evaluation, wanted ? wanted : metric);
    return g_strcmp0(metric, json_text_at(rows->metrics, evaluation)) == 0;
}

static json_int_t next_trial(struct rows *rows, const char *evaluation, const char *counter,
                             const json_t *holder)
{
    g_autofree char *task = pick_label(holder, "task");
    g_autofree char *key = g_strjoin("\n", counter, evaluation, task, NULL);
    return count_up(rows->repeats, key);
}

static void put_trial(json_t *run, const char *evaluation_id, json_t *trial)
{
    put(run, "trial", trial);
    g_autofree char *number = pick_label(run, "trial");
    put_format(run, "id", "%s:%s", evaluation_id, number);
}

/* Without an epoch, the repeats of a question are its trials. Format 1 counted those of an id. */
static void put_identity(json_t *run, struct rows *rows, const json_t *row, const char *evaluation)
{
    g_autofree char *id = pick_label(row, "evaluation_id");
    json_t *epoch = pick(row, "metadata.epoch");

    put(run, "task", pick(row, "sample_id"));
    put(run, "question", pick(row, "sample_hash"));
    put_text(run, "batch", id);
    json_auto_t *of_id =
        epoch ? json_incref(epoch) : json_integer(next_trial(rows, evaluation, "id", run));
    tell_questions_apart(run, put_object(rows->questions, evaluation),
                         pick_text(row, "sample_hash"));
    json_auto_t *of_question =
        epoch ? json_incref(epoch) : json_integer(next_trial(rows, evaluation, "question", run));

    put_trial(run, id, of_question);
    if (!json_equal(of_id, of_question))
        put_trial(put_object(run, "former"), id, of_id);
}

/* Inspect's converter calls any score above 0 correct. */
static void put_outcome(struct reading *reading, json_t *run, const json_t *row, bool from_inspect)
{
    json_t *score = pick(row, "evaluation.score"), *correct = pick(row, "evaluation.is_correct");

    if (pick_text(row, "error") && !json_is_true(correct)) {
        put_failure(run, pick_text(row, "error"));
    } else if (!score && !correct) {
        put_ungraded(run, "excluded", "unscored");
    } else {
        put(run, "score", score);
        if (!score || (!from_inspect && reading->options->threshold == 1))
            put(run, "success", correct);
    }
}

static void put_actions(json_t *run, const json_t *row)
{
    g_autoptr(GPtrArray) turns =
        sorted_by_number(pick_first(row, LIST("messages", "interactions")), "turn_idx");
    json_auto_t *actions = json_array();
    json_t *call;
    size_t index;

    for (guint turn = 0; turn < turns->len; turn++) {
        json_array_foreach (pick(turns->pdata[turn], "tool_calls"), index, call) {
            if (pick_text(call, "name"))
                json_array_append(actions, pick(call, "name"));
        }
    }
    if (json_array_size(actions) || (turns->len && pick_is(row, "interaction_type", "agentic")))
        put(run, "actions", actions);
}

/* Inspect's converter gives the tokens of the last call only, and time spent waiting as latency. */
static void put_resources(json_t *run, const json_t *row, bool from_inspect)
{
    double latency = pick_number(row, "performance.latency_ms");
    double generation = pick_number(row, "performance.generation_time_ms");

    add_resource(run, "seconds", (from_inspect || isnan(latency) ? generation : latency) / 1000);
    if (!from_inspect || pick_is(row, "interaction_type", "single_turn"))
        add_resource(run, "tokens", pick_number(row, "token_usage.total_tokens"));
}

static bool read_row(struct reading *reading, const struct record *record, void *context)
{
    struct rows *rows = context;
    const json_t *row = record->value;
    g_autofree char *id = pick_label(row, "evaluation_id"), *model = pick_label(row, "model_id");
    g_autofree char *benchmark = pick_label(row, "evaluation_name");
    g_autofree char *evaluation = g_strjoin("\n", id, model, benchmark, NULL);
    bool from_inspect = has_members(pick(row, "metadata"), LIST("epoch", "stop_reason"));

    if (!pick(row, "evaluation"))
        return reject_foreign(reading, record, "evaluation");
    if (!is_chosen_metric(reading, rows, row, evaluation))
        return true;
    if (from_inspect)
        reading_notice(reading, "these rows were converted from Inspect, which gives every epoch "
                                "its task's mean score and so hides inconsistency; read the "
                                "Inspect log instead");
    json_auto_t *run = json_object();
    put_agent(put_object(run, "agent"), row, generation_args(rows->aggregate, row));
    put_text(run, "benchmark", benchmark);
    put_identity(run, rows, row, evaluation);
    put_outcome(reading, run, row, from_inspect);
    put_actions(run, row);
    put_resources(run, row, from_inspect);
    eee_put_transcript(run, row);
    rows->runs++;
    return reading_emit(reading, run, row, record->line);
}

static json_t *read_aggregate(struct reading *reading)
{
    g_autofree char *aggregate = path_name_swapped(reading->path, "_samples.jsonl", ".json");

    if (!aggregate)
        return NULL;
    return read_beside(reading, aggregate,
                       LIST("detailed_evaluation_results.total_rows",
                            "evaluation_results[].evaluation_name",
                            "evaluation_results[].metric_config.metric_id",
                            "evaluation_results[].score_details.score",
                            "evaluation_results[].generation_config.generation_args"));
}

static void notice_metrics(struct reading *reading, const struct rows *rows)
{
    const char *wanted = reading->options->scorer;
    g_autofree char *listed = list_keys(rows->offered);

    if (wanted && !rows->runs && *listed)
        reading_refuse(reading, "--scorer %s is not in this log, which has: %s", wanted, listed);
    else if (!wanted && json_object_size(rows->offered) > json_object_size(rows->metrics))
        reading_notice(reading, "runs are scored by their first metric; --scorer picks among: %s",
                       listed);
}

/* With several metrics, the aggregate's rows are not runs. */
static void compare_with_aggregate(struct reading *reading, const struct rows *rows)
{
    const json_t *results = pick(rows->aggregate, "evaluation_results"), *only = last_of(results);
    bool is_accuracy = pick_is(only, "metric_config.metric_id", "accuracy");

    if (json_array_size(results) == 1 && json_object_size(rows->offered) <= 1)
        reading_compare(
            reading, (struct headline){
                         "accuracy", is_accuracy ? pick_number(only, "score_details.score") : NAN,
                         pick_number(rows->aggregate, "detailed_evaluation_results.total_rows"),
                         .errors_count = true});
}

static void read_rows(struct reading *reading)
{
    json_auto_t *aggregate = read_aggregate(reading);
    json_auto_t *metrics = json_object(), *offered = json_object(), *repeats = json_object(),
                *questions = json_object();
    struct rows rows = {aggregate, metrics, offered, repeats, questions};

    scan_records(reading, row_lines, eee_transcript_lines, read_row, &rows);
    notice_metrics(reading, &rows);
    compare_with_aggregate(reading, &rows);
}

static bool recognises(const struct source_start *start)
{
    return has_members(start->record, LIST("evaluation_id", "model_id", "sample_id"));
}

static bool is_companion(const struct source_start *start)
{
    return has_members(start->record, LIST("evaluation_id", "model_info", "evaluation_results"));
}

const struct format format_eee = {
    .name = "eee",
    .summary = "Every Eval Ever instance rows",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_rows,
    .is_harness = true,
    .single_pass = true,
};
