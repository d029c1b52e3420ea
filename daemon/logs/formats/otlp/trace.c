/* The run of one trace. All that identifies it comes from the root span, so a span that comes late
 * can revise the run and never makes a second one. */
#include <string.h>

#include "daemon/logs/formats/otlp/otlp.h"
#include "daemon/logs/limits.h"

struct trace {
    const json_t *by_id;
    GPtrArray *spans; /* in the order in which they began */
    const json_t *root;
};

static json_int_t integer_at(const json_t *span, const char *key)
{
    return json_integer_value(json_object_get(span, key));
}

static gint by_time(const void *one, const void *other, void *spans)
{
    const char *a = *(const char *const *)one, *b = *(const char *const *)other;

    for (const char *const *key = LIST("start", "end"); *key; key++) {
        json_int_t x = integer_at(json_object_get(spans, a), *key);
        json_int_t y = integer_at(json_object_get(spans, b), *key);
        if (x != y)
            return x < y ? -1 : 1;
    }
    return strcmp(a, b);
}

static GPtrArray *in_order(json_t *spans)
{
    GPtrArray *list = g_ptr_array_new();
    const char *id;
    json_t *span;

    json_object_foreach (spans, id, span)
        g_ptr_array_add(list, (char *)id);
    g_ptr_array_sort_with_data(list, by_time, spans);
    for (guint i = 0; i < list->len; i++)
        list->pdata[i] = json_object_get(spans, list->pdata[i]);
    return list;
}

static json_t *parent_of(const struct trace *trace, const json_t *span)
{
    return json_object_get(trace->by_id, json_text_at(span, "parent") ?: "");
}

/* The spans that have the key, without those that only sum up such spans below them. What a tool
 * does is no part of the call that asked for it. The caller frees the list. */
static GPtrArray *innermost(const struct trace *trace, const char *key)
{
    g_autoptr(GHashTable) outer = g_hash_table_new(NULL, NULL);
    GPtrArray *found = g_ptr_array_new();

    for (guint i = 0; i < trace->spans->len; i++) {
        json_t *span = trace->spans->pdata[i];
        if (!pick(span, key))
            continue;
        while (!pick(span, "tool") && (span = parent_of(trace, span)) &&
               g_hash_table_add(outer, span))
            continue;
    }
    for (guint i = 0; i < trace->spans->len; i++) {
        json_t *span = trace->spans->pdata[i];
        if (pick(span, key) && !g_hash_table_contains(outer, span))
            g_ptr_array_add(found, span);
    }
    return found;
}

static double seconds_of(const json_t *span)
{
    json_int_t start = integer_at(span, "start");
    return start ? (double)(integer_at(span, "end") - start) / G_USEC_PER_SEC : 0;
}

static void add_sum(json_t *run, const char *resource, const struct trace *trace, const char *key)
{
    g_autoptr(GPtrArray) spans = innermost(trace, key);

    for (guint i = 0; i < spans->len; i++)
        add_resource(run, resource, pick_number(spans->pdata[i], key));
}

/* Two instrumentations can each wrap one call of a tool. Returns how many calls failed. */
static size_t add_tool_spans(json_t *actions, const struct trace *trace)
{
    size_t failures = 0;

    for (guint i = 0; i < trace->spans->len; i++) {
        const json_t *span = trace->spans->pdata[i];
        json_t *tool = pick(span, "tool");
        if (!tool || json_equal(tool, pick(parent_of(trace, span), "tool")))
            continue;
        bool failed = json_true_at(span, "failed");
        json_array_append_new(actions, json_pack("{sO, sb}", "name", tool, "error", failed));
        failures += failed;
    }
    return failures;
}

/* Without tool spans the actions are what the model asked for, and their outcome is unknown. */
static void put_actions(json_t *run, const struct trace *trace, const GPtrArray *model_calls)
{
    json_auto_t *actions = json_array();
    size_t failures = add_tool_spans(actions, trace);
    bool has_tool_spans = json_array_size(actions), has_tools = has_tool_spans;

    for (guint i = 0; !has_tool_spans && i < model_calls->len; i++) {
        json_array_extend(actions, pick(model_calls->pdata[i], "calls"));
        has_tools |= json_array_size(actions) || json_true_at(model_calls->pdata[i], "has_tools");
    }
    if (!has_tools)
        return;
    json_object_set(run, "actions", actions);
    put_number(put_object(run, "resources"), "actions", (double)json_array_size(actions));
    if (has_tool_spans || !json_array_size(actions))
        put_number(put_object(run, "resources"), "tool_errors", (double)failures);
}

/* Each call repeats the conversation so far, so the longest stands for all. */
static void put_messages(json_t *run, const struct trace *trace)
{
    json_int_t most = 1;

    for (guint i = 0; i < trace->spans->len; i++) {
        const json_t *span = trace->spans->pdata[i];
        if (pick(span, "messages") && integer_at(span, "message_count") >= most) {
            most = integer_at(span, "message_count");
            put(run, "messages", pick(span, "messages"));
        }
    }
}

static void put_work(json_t *run, const struct trace *trace)
{
    g_autoptr(GPtrArray) calls = innermost(trace, "model_call");

    if (calls->len)
        put(pick(run, "agent"), "model", pick(calls->pdata[0], "model"));
    add_resource(run, "seconds", seconds_of(trace->root));
    add_resource(run, "model_calls", calls->len);
    add_sum(run, "tokens", trace, "tokens");
    add_sum(run, "cost_usd", trace, "cost");
    put_actions(run, trace, calls);
    put_messages(run, trace);
}

static json_t *attribute(const struct trace *trace, const char *name)
{
    g_autofree char *path = g_strconcat(ATTRIBUTE_PREFIX, name, NULL);
    return json_object_get(pick(trace->root, "root"), path);
}

/* An SDK that was given no name for its service makes one up, which many agents would share. */
static void put_agent(json_t *run, const struct trace *trace)
{
    json_t *service = attribute(trace, "service.name");
    bool is_named = !g_str_has_prefix(json_string_value(service) ?: "", "unknown_service");
    json_t *name = attribute(trace, "gen_ai.agent.name") ?: is_named ? service : NULL;

    if (!name)
        return;
    put(put_object(run, "agent"), "name", name);
    put(put_object(run, "agent"), "version",
        attribute(trace, "gen_ai.agent.version") ?: attribute(trace, "service.version"));
}

static json_t *run_new(const char *id, const struct trace *trace)
{
    json_t *run = json_pack("{ss}", "id", id);
    json_int_t end = integer_at(trace->root, "end");
    g_autoptr(GDateTime) second = g_date_time_new_from_unix_utc(end / G_USEC_PER_SEC);
    g_autoptr(GDateTime) time = g_date_time_add(second, end % G_USEC_PER_SEC);
    g_autofree char *finished = end ? g_date_time_format_iso8601(time) : NULL;

    for (const char *const *field = LIST("task", "benchmark", "trial", "batch", "condition",
                                         "variant", "success", "score", "confidence");
         *field; field++) {
        g_autofree char *name = g_strconcat("eval.", *field, NULL);
        put(run, *field, attribute(trace, name));
    }
    put_agent(run, trace);
    put_text(run, "finished_at", finished);
    return run;
}

/* The first of that name, or of any when the name is NULL. */
static const json_t *find_evaluation(const struct trace *trace, const char *name)
{
    for (guint i = 0; i < trace->spans->len; i++) {
        json_t *evaluation;
        size_t j;
        json_array_foreach (pick(trace->spans->pdata[i], "evaluations"), j, evaluation) {
            if (!name || json_says(evaluation, "name", name))
                return evaluation;
        }
    }
    return NULL;
}

static void put_evaluation(json_t *run, const json_t *evaluation)
{
    g_autofree char *label = g_ascii_strdown(pick_text(evaluation, "label") ?: "", -1);

    put(run, "score", pick(evaluation, "score"));
    if (g_strv_contains(LIST("pass", "passed", "correct", "true"), label))
        put(run, "success", json_true());
    else if (g_strv_contains(LIST("fail", "failed", "incorrect", "false"), label))
        put(run, "success", json_false());
}

/* Whether the run has the field once --field is applied. */
static bool will_have(struct reading *reading, const json_t *run, const char *field)
{
    const char *path = g_hash_table_lookup(reading->options->fields, field);
    json_auto_t *value = path && *path ? path_value(&reading->origin, path, false) : NULL;
    return path ? value != NULL : pick(run, field) != NULL;
}

static void put_grade(struct reading *reading, json_t *run, const struct trace *trace)
{
    const char *scorer = reading->options->scorer;

    if (scorer || !pick_first(run, LIST("success", "score"))) {
        json_object_del(run, "success");
        json_object_del(run, "score");
        put_evaluation(run, find_evaluation(trace, scorer));
    }
    if (!will_have(reading, run, "success") && !will_have(reading, run, "score") &&
        !reading->options->missing)
        put_ungraded(run, "pending", pick(trace->root, "failed") ? "the root span failed" : NULL);
}

enum trace_state otlp_read_trace(struct reading *reading, const char *id, json_t *spans,
                                 uint64_t line)
{
    g_autoptr(GPtrArray) ordered = in_order(spans);
    struct trace trace = {spans, ordered};
    struct error cause;

    for (guint i = 0; !trace.root && i < ordered->len; i++)
        trace.root = json_object_get(ordered->pdata[i], "root") ? ordered->pdata[i] : NULL;
    if (!trace.root)
        return TRACE_LACKS_ROOT;
    json_auto_t *run = run_new(id, &trace);
    reading->origin.record = json_object_get(trace.root, "root");
    if (!will_have(reading, run, "task"))
        return TRACE_LACKS_TASK;
    if (ordered->len > LIMIT_ACTIONS) {
        error_set(&cause, ERR_LIMIT, "trace %s has over %d spans", id, LIMIT_ACTIONS);
        reading_reject(reading, line, "spans", &cause);
        return TRACE_READ;
    }
    put_grade(reading, run, &trace);
    put_work(run, &trace);
    reading_emit(reading, run, reading->origin.record, line);
    return TRACE_READ;
}
