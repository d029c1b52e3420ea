/* What one span says, in the vocabularies of OpenTelemetry, OpenInference and Vercel. */
#include <string.h>

#include "daemon/logs/formats/otlp/otlp.h"
#include "daemon/logs/limits.h"
#include "daemon/logs/record/secrets.h"
#include "daemon/logs/record/transcript.h"

enum { STATUS_CODE_ERROR = 2 };

/* OTLP asks for hexadecimal, but protobuf's own JSON writers give base64. */
char *otlp_id(const json_t *value, size_t digits)
{
    const char *text = json_string_value(value) ?: "";
    g_autoptr(GString) id = g_string_new(NULL);

    if (g_str_has_suffix(text, "=")) {
        gsize size;
        g_autofree guchar *bytes = g_base64_decode(text, &size);
        for (gsize i = 0; i < size; i++)
            g_string_append_printf(id, "%02x", bytes[i]);
    } else {
        g_string_ascii_down(g_string_append(id, text));
    }
    bool is_id = id->len == digits && strspn(id->str, "0123456789abcdef") == digits &&
                 strspn(id->str, "0") < digits;
    return is_id ? g_strdup(id->str) : NULL;
}

static json_t *plain_object(const json_t *pairs);

/* A new value for an AnyValue, or NULL. */
static json_t *plain_value(const json_t *any)
{
    const json_t *values = pick(any, "arrayValue.values");
    const char *digits = pick_text(any, "intValue");
    gint64 integer;

    if (pick(any, "kvlistValue"))
        return plain_object(pick(any, "kvlistValue.values"));
    if (digits && g_ascii_string_to_signed(digits, 10, G_MININT64, G_MAXINT64, &integer, NULL))
        return json_integer(integer);
    if (!values)
        return json_deep_copy(
            pick_first(any, LIST("stringValue", "boolValue", "intValue", "doubleValue")));
    json_t *array = json_array();
    for (size_t i = 0; i < json_array_size(values); i++)
        json_array_append_new(array, plain_value(json_array_get(values, i)));
    return array;
}

static json_t *plain_object(const json_t *pairs)
{
    json_t *object = json_object();

    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        if (pick_text(pair, "key"))
            json_object_set_new(object, pick_text(pair, "key"), plain_value(pick(pair, "value")));
    }
    return object;
}

static json_t *first_of(const json_t *attributes, const char *const *names)
{
    while (*names && !json_object_get(attributes, *names))
        names++;
    return *names ? json_object_get(attributes, *names) : NULL;
}

static double amount_of(const json_t *attributes, const char *const *names)
{
    return fmax(number_or(first_of(attributes, names), 0), 0);
}

/* A new number, truth value or redacted text; NULL for anything else. */
static json_t *storable(json_t *value)
{
    if (!json_is_string(value))
        return json_is_number(value) || json_is_boolean(value) ? json_incref(value) : NULL;
    g_autofree char *start = g_utf8_make_valid(
        json_string_value(value), (gssize)MIN(json_string_length(value), LIMIT_TEXT_BYTES));
    g_autofree char *redacted = secrets_redact(start, true);
    return json_string(redacted ?: start);
}

static void keep(json_t *reduced, const char *key, json_t *value)
{
    json_object_set_new(reduced, key, storable(value));
}

static json_t *microseconds(const json_t *nanoseconds)
{
    const char *digits = json_string_value(nanoseconds);
    uint64_t count =
        digits ? g_ascii_strtoull(digits, NULL, 10) : (uint64_t)json_integer_value(nanoseconds);
    return json_integer((json_int_t)(count / 1000));
}

static bool has_failed(const json_t *span, const json_t *attributes)
{
    return pick_number(span, "status.code") == STATUS_CODE_ERROR ||
           pick_is(span, "status.code", "STATUS_CODE_ERROR") ||
           json_object_get(attributes, "error.type");
}

static bool is_tool(const json_t *attributes)
{
    return json_says(attributes, "gen_ai.operation.name", "execute_tool") ||
           json_says(attributes, "openinference.span.kind", "TOOL") ||
           json_object_get(attributes, "ai.toolCall.name");
}

static bool is_model_call(const json_t *attributes)
{
    const char *operation = json_text_at(attributes, "gen_ai.operation.name");
    const char *vercel = json_text_at(attributes, "ai.operationId");
    const char *kind = json_text_at(attributes, "openinference.span.kind");

    if (vercel)
        return g_str_has_suffix(vercel, ".doGenerate") || g_str_has_suffix(vercel, ".doStream");
    if (kind)
        return g_str_equal(kind, "LLM");
    if (operation)
        return g_strv_contains(LIST("chat", "text_completion", "generate_content"), operation);
    return json_object_get(attributes, "gen_ai.request.model");
}

static void keep_usage(json_t *reduced, const json_t *attributes)
{
    double tokens =
        amount_of(attributes,
                  LIST("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens",
                       "llm.token_count.prompt", "ai.usage.inputTokens", "ai.usage.promptTokens")) +
        amount_of(attributes, LIST("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens",
                                   "llm.token_count.completion", "ai.usage.outputTokens",
                                   "ai.usage.completionTokens"));
    double cost = amount_of(attributes, LIST("llm.cost.total", "gen_ai.usage.cost"));

    if (tokens == 0)
        tokens = amount_of(attributes, LIST("llm.token_count.total", "ai.usage.totalTokens"));
    if (tokens > 0)
        put_number(reduced, "tokens", tokens);
    if (cost > 0)
        put_number(reduced, "cost", cost);
}

static void keep_model_call(json_t *reduced, const json_t *attributes)
{
    json_auto_t *output = json_object();
    size_t i, j;
    json_t *message, *call;

    put(reduced, "model_call", json_true());
    keep(reduced, "model",
         first_of(attributes, LIST("gen_ai.request.model", "llm.model_name", "ai.model.id")));
    if (first_of(attributes, LIST("gen_ai.tool.definitions", "llm.tools.0.tool.json_schema",
                                  "ai.prompt.tools")))
        put(reduced, "has_tools", json_true());
    otlp_add_output(output, attributes);
    json_array_foreach (pick(output, "messages"), i, message) {
        json_array_foreach (pick(message, "tool_calls"), j, call)
            json_array_append_new(json_array_at(reduced, "calls"), storable(pick(call, "name")));
    }
}

static void keep_messages(struct reading *reading, json_t *reduced, const json_t *span)
{
    json_auto_t *attributes = plain_object(pick_first(span, LIST("attributes@", "attributes")));
    json_auto_t *said = json_object();
    struct error none;

    if (!otlp_add_input(said, attributes))
        reading_notice(reading, "a span's messages were cut short or are not JSON, so its run's "
                                "transcript may lack them");
    otlp_add_output(said, attributes);
    if (!transcript_check_messages(pick(said, "messages"), &none))
        return;
    g_autofree char *text = transcript_text(pick(said, "messages"), NULL, NULL);
    json_auto_t *storable = json_loads(text ? text : "{}", 0, NULL);
    json_t *messages = json_array_at(storable, "messages");
    put(reduced, "messages", messages);
    json_object_set_new(reduced, "message_count",
                        json_integer((json_int_t)json_array_size(messages)));
}

static void keep_evaluations(json_t *reduced, const json_t *events)
{
    for (size_t i = 0; i < MIN(json_array_size(events), LIMIT_LIST); i++) {
        const json_t *event = json_array_get(events, i);
        if (!pick_is(event, "name", "gen_ai.evaluation.result"))
            continue;
        json_auto_t *attributes = plain_object(pick(event, "attributes"));
        json_t *evaluation = json_object();
        keep(evaluation, "name", json_object_get(attributes, "gen_ai.evaluation.name"));
        keep(evaluation, "score", json_object_get(attributes, "gen_ai.evaluation.score.value"));
        keep(evaluation, "label", json_object_get(attributes, "gen_ai.evaluation.score.label"));
        json_array_append_new(json_array_at(reduced, "evaluations"), evaluation);
    }
}

/* Any other attribute may hold what was said, so it stays out unless an option names it. */
static json_t *root_attributes(const struct read_options *options, const json_t *resource,
                               json_t *attributes)
{
    const char *const *known =
        LIST("eval.task", "eval.benchmark", "eval.trial", "eval.batch", "eval.condition",
             "eval.variant", "eval.success", "eval.score", "eval.confidence", "gen_ai.agent.name",
             "gen_ai.agent.version", "service.name", "service.version");
    g_autoptr(GPtrArray) paths = paths_of_options(options, false);
    json_auto_t *all = plain_object(pick(resource, "attributes"));
    json_t *kept = json_object(), *value;
    const char *name;

    json_object_update(all, attributes);
    json_object_foreach (all, name, value) {
        g_autofree char *path = g_strconcat(ATTRIBUTE_PREFIX, name, NULL);
        if (g_strv_contains(known, name) ||
            g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            keep(kept, path, value);
    }
    return kept;
}

json_t *otlp_reduce_span(struct reading *reading, const json_t *resource, const json_t *span)
{
    json_auto_t *attributes = plain_object(pick(span, "attributes"));
    json_auto_t *name = json_deep_copy(pick(span, "name"));
    g_autofree char *parent = otlp_id(pick(span, "parentSpanId"), SPAN_ID_DIGITS);
    json_t *reduced = json_pack("{ss*, so, so}", "parent", parent, "start",
                                microseconds(pick(span, "startTimeUnixNano")), "end",
                                microseconds(pick(span, "endTimeUnixNano")));

    if (!parent)
        json_object_set_new(reduced, "root",
                            root_attributes(reading->options, resource, attributes));
    if (has_failed(span, attributes))
        put(reduced, "failed", json_true());
    if (is_tool(attributes)) {
        keep(reduced, "tool",
             first_of(attributes, LIST("gen_ai.tool.name", "tool.name", "ai.toolCall.name"))
                 ?: name);
    } else if (is_model_call(attributes)) {
        keep_model_call(reduced, attributes);
        if (reading->options->transcripts)
            keep_messages(reading, reduced, span);
    }
    keep_usage(reduced, attributes);
    keep_evaluations(reduced, pick(span, "events"));
    return reduced;
}
