/* OpenTelemetry traces: requests of OTLP, in JSON or protobuf, and the Collector's files of them.
 * A trace's spans can lie in several sources, so the sink joins them. */
#include "daemon/logs/formats/otlp/otlp.h"

#include "daemon/base/text.h"
#include "daemon/logs/formats/otlp/protobuf.h"
#include "daemon/logs/limits.h"

enum { GROUP_SPANS = 5000, GROUP_BYTES = 12 * MIB };

struct span_reader {
    struct reading *reading;
    uint64_t line;
    json_t *traces, *lines; /* by trace id, for the spans that the sink has yet to get */
    size_t spans, bytes;
    json_t *waiting; /* the ids of the traces that lack a root */
    size_t dropped;
};

static bool read_trace(const char *id, json_t *spans, void *context)
{
    struct span_reader *reader = context;
    enum trace_state state =
        otlp_read_trace(reader->reading, id, spans, json_count_at(reader->lines, id));

    if (state == TRACE_LACKS_ROOT)
        json_object_set(reader->waiting, id, json_true());
    else
        json_object_del(reader->waiting, id);
    reader->dropped += state == TRACE_LACKS_TASK;
    return state != TRACE_LACKS_TASK;
}

/* A sink that keeps no spans gets the runs that these alone give. */
static void join(struct span_reader *reader)
{
    struct reading *reading = reader->reading;
    struct span_group group = {reader->traces, read_trace, reader};
    const char *id;
    json_t *spans;

    if (!reading->sink->spans) {
        json_object_foreach (reader->traces, id, spans)
            read_trace(id, spans, reader);
    } else if (!reading->sink->spans(reading->sink, &group, reading->sink_error)) {
        reading->sink_failed = reading->stopped = true;
    }
}

static bool hand_over(struct span_reader *reader)
{
    if (reader->spans && !reader->reading->stopped)
        join(reader);
    json_object_clear(reader->traces);
    json_object_clear(reader->lines);
    reader->spans = reader->bytes = 0;
    return !reader->reading->stopped;
}

static bool read_span(const json_t *resource, const json_t *span, void *context)
{
    struct span_reader *reader = context;
    g_autofree char *trace = otlp_id(pick(span, "traceId"), TRACE_ID_DIGITS);
    g_autofree char *id = otlp_id(pick(span, "spanId"), SPAN_ID_DIGITS);
    struct error cause;

    if (!trace || !id) {
        const char *field = trace ? "spanId" : "traceId";
        error_set(&cause, ERR_INPUT, "%s: expected %d hexadecimal digits, not all 0", field,
                  trace ? SPAN_ID_DIGITS : TRACE_ID_DIGITS);
        return reading_reject(reader->reading, reader->line, field, &cause);
    }
    json_t *reduced = otlp_reduce_span(reader->reading, resource, span);
    reader->bytes += json_dumpb(reduced, NULL, 0, JSON_COMPACT);
    json_object_set_new(json_object_at(reader->traces, trace), id, reduced);
    json_object_set_new(reader->lines, trace, json_integer((json_int_t)reader->line));
    return (++reader->spans < GROUP_SPANS && reader->bytes < GROUP_BYTES) || hand_over(reader);
}

/* A Collector can write its metrics and logs into the same file. */
static bool is_request(const json_t *record)
{
    return json_object_get(record, "resourceSpans") || json_object_get(record, "resourceMetrics") ||
           json_object_get(record, "resourceLogs");
}

static bool read_resource(struct reading *reading, const struct record *record, void *context)
{
    struct span_reader *reader = context;
    json_t *scope, *span;
    size_t i, j;

    if (!record->list)
        return is_request(record->value) || reject_foreign(reading, record, "resourceSpans");
    reader->line = record->line;
    json_array_foreach (pick(record->value, "scopeSpans"), i, scope) {
        json_array_foreach (pick(scope, "spans"), j, span) {
            if (!read_span(pick(record->value, "resource"), span, reader))
                return false;
        }
    }
    return true;
}

static void read_json(struct span_reader *reader)
{
    const char *spans = "resourceSpans[].scopeSpans[].spans[]";
    g_autoptr(shape_t) shape = shape_new();

    shape_add(shape, spans,
              LIST("traceId", "spanId", "parentSpanId", "name", "startTimeUnixNano",
                   "endTimeUnixNano", "attributes", "events", "status.code"));
    shape_add(shape, "",
              LIST("resourceSpans[].resource.attributes", "resourceSpans each",
                   "resourceMetrics type", "resourceLogs type"));
    reading_shape_transcript(reader->reading, shape, spans, LIST("attributes@"));
    reading_scan(reader->reading, &(struct scan_plan){shape, read_resource, reader});
}

/* Protobuf begins with a line feed, and its next byte can be any. */
static bool is_protobuf(const struct source_start *start)
{
    return !is_request(start->record) &&
           (protobuf_recognises(start) || (!start->record && *start->head == '\n'));
}

static void read_traces(struct reading *reading)
{
    json_auto_t *traces = json_object(), *lines = json_object(), *waiting = json_object();
    struct span_reader reader = {reading, 0, traces, lines, .waiting = waiting};
    struct error cause;

    if (!is_protobuf(reading->start))
        read_json(&reader);
    else if (!protobuf_read(reading, read_span, &reader, &cause) && hand_over(&reader))
        reading_reject(reading, 0, NULL, &cause);
    hand_over(&reader);

    size_t rootless = json_object_size(waiting);
    if (reader.dropped)
        reading_notice(reading,
                       "dropped %zu trace%s with no task; set eval.task on the root span, or give "
                       "--field task=attr:NAME",
                       reader.dropped, text_plural((double)reader.dropped));
    if (rootless && reading->path && !reading->growing)
        reading_notice(reading,
                       "%s ends before the root span of %zu trace%s, whose spans wait for it",
                       reading->source.name, rootless, text_plural((double)rootless));
}

static bool recognises(const struct source_start *start)
{
    return is_request(start->record) || protobuf_recognises(start);
}

const struct format format_otlp = {
    .name = "otlp",
    .summary = "OpenTelemetry traces",
    .recognises = recognises,
    .read = read_traces,
    .resumable = true,
};
