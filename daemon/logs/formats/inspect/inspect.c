/* Inspect AI logs: a .eval zip with a member for each sample, or one .json document. */
#include "daemon/logs/formats/inspect/inspect.h"

#include "daemon/logs/formats/paths.h"
#include "daemon/logs/formats/transcripts/transcripts.h"
#include "daemon/logs/record/pattern.h"

enum { NEWEST_VERSION = 2 }; /* as in Inspect, which does not check it in a .eval */

static const char *const sample_lines[] = {
    "id",
    "epoch",
    "uuid",
    "input[].content type hash",
    "target type hash",
    "choices type hash",
    "score.value",
    "scores.*.reason",
    "scores.*.value",
    "scores.*.metadata.confidence",
    "error.message head=200",
    "error_retries[] type",
    "invalidation type",
    "limit.type",
    "events[].event",
    "events[].type",
    "events[].cache",
    "events[].function",
    "events[].timestamp",
    "events[].error head=1",
    "events[].tools[] type",
    "events[].events as=events",
    "transcript.events as=events",
    "messages[].tool_calls[].function",
    "messages[].tool_calls[].id",
    "messages[].tool_call_id",
    "messages[].error head=1",
    "model_usage.*.total_tokens",
    "model_usage.*.total_cost",
    "total_time",
    "working_time",
    "completed_at",
    NULL,
};

/* A chunked sample is a directory, whose other members hold its transcript. */
static struct pattern sample_member = {"(?s)^samples/.*_epoch_\\d+(?:/sample)?\\.json$"};

struct log {
    json_t *header, *common;
    struct inspect_choice choice;
    struct inspect_identity identity;
    size_t samples, retried, crashes;
};

/* What a sample's events add up to. */
struct activity {
    json_t *actions;
    size_t model_calls;
    bool had_tools;
    size_t solver_calls, cached_calls;
    bool is_scoring, grader_failed;
};

static json_t *action_new(json_t *name, bool failed)
{
    return json_pack("{sO sb}", "name", name, "error", failed);
}

static void count_model_call(const json_t *event, struct activity *activity)
{
    activity->model_calls++;
    activity->had_tools |= json_array_size(pick(event, "tools")) > 0;
    activity->solver_calls += !activity->is_scoring;
    activity->cached_calls += !activity->is_scoring && pick_is(event, "cache", "read");
    activity->grader_failed = activity->is_scoring && pick(event, "error");
}

static void follow_events(const json_t *events, struct activity *activity)
{
    size_t index;
    json_t *event;

    json_array_foreach (events, index, event) {
        if (pick_is(event, "event", "tool") && pick_text(event, "function")) {
            json_array_append_new(activity->actions,
                                  action_new(pick(event, "function"), pick(event, "error")));
        } else if (pick_is(event, "event", "model")) {
            count_model_call(event, activity);
        } else if (pick_is(event, "type", "scorers") || pick_is(event, "type", "scorer")) {
            activity->is_scoring = true;
        }
        follow_events(pick(event, "events"), activity);
    }
}

/* Agents that run their own tools leave no tool events. */
static void follow_messages(const json_t *messages, json_t *actions)
{
    json_auto_t *by_id = json_object();
    size_t index, at;
    json_t *message, *call;

    json_array_foreach (messages, index, message) {
        json_array_foreach (pick(message, "tool_calls"), at, call) {
            if (!pick_text(call, "function"))
                continue;
            json_t *action = action_new(pick(call, "function"), false);
            if (pick_text(call, "id"))
                put(by_id, pick_text(call, "id"), action);
            json_array_append_new(actions, action);
        }
        const char *answered = pick_text(message, "tool_call_id");
        if (answered && pick(message, "error"))
            put(json_object_get(by_id, answered), "error", json_true());
    }
}

/* Such a run repeats an earlier one word for word, or was never graded. */
static void exclude_by_activity(struct reading *reading, const struct activity *activity,
                                json_t *run)
{
    if (activity->grader_failed && pick_is(run, "status", "error"))
        put_ungraded(run, "excluded", "the grader failed");
    if (!activity->solver_calls || activity->cached_calls < activity->solver_calls ||
        pick(run, "status"))
        return;
    put_ungraded(run, "excluded", "answered from the cache");
    put_text(run, "invalidated", "until_retried");
    reading_notice(reading,
                   "some samples were answered wholly from Inspect's cache; they are copies "
                   "of earlier runs, and are excluded");
}

/* A run with no tool to call has no trajectory: empty ones would count as perfectly alike. */
static void put_activity(struct reading *reading, json_t *run, const struct log *log,
                         const json_t *sample, const json_t *events)
{
    json_auto_t *actions = json_array();
    struct activity activity = {actions};

    follow_events(events, &activity);
    if (!json_array_size(actions))
        follow_messages(pick(sample, "messages"), actions);
    if (json_array_size(actions) || activity.had_tools ||
        (pick(sample, "messages") && inspect_plan_has_tools(log->header)))
        put(run, "actions", actions);
    add_resource(run, "model_calls", activity.model_calls);
    exclude_by_activity(reading, &activity, run);
}

static void put_usage(json_t *run, const json_t *sample)
{
    const char *model;
    json_t *usage;

    json_object_foreach (pick(sample, "model_usage"), model, usage) {
        add_resource(run, "tokens", pick_number(usage, "total_tokens"));
        add_resource(run, "cost_usd", pick_number(usage, "total_cost"));
    }
    add_resource(run, "seconds",
                 number_or(pick_first(sample, LIST("working_time", "total_time")), 0));
}

/* Rescoring appends events, so an older log's end is reckoned from its first one. */
static double end_of(const struct log *log, const json_t *sample, const json_t *events)
{
    double end = pick_time(sample, "completed_at");

    if (isnan(end))
        end = pick_time(json_array_get(events, 0), "timestamp") +
              number_or(pick(sample, "total_time"), 0);
    return isnan(end) ? pick_time(log->header, "eval.created") : end;
}

static bool read_sample(struct reading *reading, const struct record *record, void *context)
{
    struct log *log = context;
    const json_t *sample = record->value;
    const json_t *events = pick_first(sample, LIST("events", "transcript.events"));

    log->samples++;
    log->retried += json_array_size(pick(sample, "error_retries")) > 0;
    log->crashes += json_array_size(pick(sample, "error_retries"));
    if (!inspect_choose_score(reading, log->header, sample, &log->choice))
        return false;
    json_auto_t *run = json_copy(log->common);
    inspect_put_identity(&log->identity, log->header, sample, run);
    inspect_put_outcome(reading, &log->choice, sample, run);
    put_activity(reading, run, log, sample, events);
    put_usage(run, sample);
    inspect_put_transcript(run, sample, log->choice.scorer);
    put_number(run, "finished_at", end_of(log, sample, events));
    return reading_emit(reading, run, sample, record->line);
}

static void log_clear(struct log *log)
{
    json_decref(log->header);
    json_decref(log->common);
    g_free(log->choice.scorer);
    g_free(log->choice.key);
    inspect_identity_clear(&log->identity);
    *log = (struct log){0};
}

static bool log_start(struct reading *reading, struct log *log, const json_t *header)
{
    if (!pick_text(header, "eval.task"))
        return reading_refuse(reading, "this is not an Inspect log: it has no eval.task");
    log_clear(log);
    log->header = json_deep_copy(header);
    log->common = inspect_common_fields(header);
    inspect_identity_init(&log->identity, reading, header);
    totals_keep_tasks(&reading->totals);
    return true;
}

static void log_end(struct reading *reading, struct log *log, const json_t *header)
{
    if (!log->samples)
        reading_notice(reading, "an Inspect log holds no samples: it had not finished any, or was "
                                "written with --no-log-samples");
    else
        reading_compare(reading, inspect_headline(header, &log->choice));
    if (log->retried)
        reading_notice(
            reading,
            "%s: Inspect retried %zu of %zu samples after %zu crash%s, and only their last "
            "attempts count",
            reading->source.name, log->retried, log->samples, log->crashes,
            log->crashes == 1 ? "" : "es");
    log_clear(log);
}

static struct shape *sample_shape(const struct reading *reading, const char *under)
{
    struct shape *shape = reading_shape(reading, under, sample_lines);

    shape_at(shape_at(shape, under), "events[].tools")->first_only = true;
    reading_shape_transcript(reading, shape, under, inspect_transcript_lines);
    return shape;
}

static bool read_document_part(struct reading *reading, const struct record *record, void *context)
{
    struct log *log = context;
    const json_t *header = record->list ? record->document : record->value;
    double version = pick_number(header, "version");

    if (version > NEWEST_VERSION)
        return reading_refuse(reading, "this Inspect log has version %g; relix reads up to %d",
                              version, NEWEST_VERSION);
    if (!log->header && !log_start(reading, log, header))
        return false;
    if (record->list)
        return read_sample(reading, record, log);
    log_end(reading, log, header);
    return true;
}

static void read_document(struct reading *reading, struct log *log)
{
    g_autoptr(shape_t) shape = sample_shape(reading, "samples[]");

    shape_add(shape, "", inspect_header_lines);
    shape_add(shape, "", LIST("samples each"));
    reading_scan(reading,
                 &(struct scan_plan){shape, read_document_part, log, LIST("eval", "plan")});
}

static bool read_header(struct reading *reading, const struct record *record, void *context)
{
    return log_start(reading, context, record->value);
}

/* Member names to their indexes. A name written twice keeps the later one. */
static json_t *latest_members(const struct archive *archive)
{
    json_t *members = json_object();

    for (size_t index = 0; index < archive_count(archive); index++)
        json_object_set_new_nocheck(members, archive_name(archive, index), json_integer(index));
    return members;
}

/* Excel's and OpenDocument's are zip archives too. */
static bool is_workbook(const json_t *members)
{
    return json_object_get(members, "xl/workbook.xml") || json_object_get(members, "content.xml");
}

/* An unfinished log has only the header that was written at its start. */
static bool read_archive_header(struct reading *reading, struct archive *archive,
                                const json_t *members, struct log *log)
{
    g_autoptr(shape_t) shape = shape_new();
    const json_t *index = json_object_get(members, "header.json");

    if (!index)
        index = json_object_get(members, "_journal/start.json");
    if (!index && is_workbook(members))
        return reading_refuse(reading, "this is a workbook; save it as CSV");
    if (!index)
        return reading_refuse(reading, "this zip archive is not an Inspect .eval log; unpack it, "
                                       "and name the directory");
    shape_add(shape, "", inspect_header_lines);
    return reading_scan_member(reading, archive, json_integer_value(index),
                               &(struct scan_plan){shape, read_header, log}) &&
           log->header;
}

static void read_archive(struct reading *reading, struct archive *archive, struct log *log)
{
    json_auto_t *members = latest_members(archive);
    g_autoptr(shape_t) shape = sample_shape(reading, "");
    const char *name;
    json_t *index;

    if (!read_archive_header(reading, archive, members, log))
        return;
    json_object_foreach (members, name, index) {
        if (pattern_matches(&sample_member, name) &&
            !reading_scan_member(reading, archive, json_integer_value(index),
                                 &(struct scan_plan){shape, read_sample, log}))
            return;
    }
    log_end(reading, log, log->header);
}

static bool is_zip(const struct source_start *start)
{
    return g_str_has_prefix(start->head, "PK\3\4");
}

static void read_log(struct reading *reading)
{
    struct log log = {0};

    if (is_zip(reading->start)) {
        struct archive *archive = reading_archive(reading);
        if (archive) {
            read_archive(reading, archive, &log);
            archive_free(archive);
        }
    } else {
        read_document(reading, &log);
    }
    log_clear(&log);
}

static bool recognises(const struct source_start *start)
{
    return is_zip(start) || has_members(pick(start->record, "eval"), LIST("task", "model"));
}

/* An eval set's manifest, and listings that map the names of logs to their headers. */
static bool is_companion(const struct source_start *start)
{
    void *first = json_object_iter((json_t *)start->record);
    const char *key = first ? json_object_iter_key(first) : "";

    if (g_str_has_suffix(key, ".eval") || g_str_has_suffix(key, ".json"))
        return pick_first(json_object_iter_value(first), LIST("eval", "task_id")) != NULL;
    return has_members(start->record, LIST("eval_set_id", "tasks")) ||
           path_name_is(start->path, 0, LIST(".eval-set-id"));
}

const struct format format_inspect = {
    .name = "inspect",
    .summary = "Inspect AI logs, .eval or .json",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_log,
    .is_harness = true,
    .marks_tool_errors = true,
};
