/* The steps from OTLP's spans to a run.
 *
 * A span is first reduced to what a run needs of it, and waits in the store in that form:
 *   parent, start, end   a span's id, which a root lacks; microseconds
 *   failed               true, or absent
 *   tool                 the name of the tool that it ran
 *   model_call, model    true for a call of a model, and the model's name
 *   tokens, cost         what it says that it used, which may repeat the spans below it
 *   calls, has_tools     the names of the tools that the model asked for; whether it had any
 *   evaluations          [{name, score, label}]
 *   root                 the attributes that name and grade the run, each under "attr:NAME"
 *   messages, message_count   only under --transcripts */
#ifndef LOGS_FORMATS_OTLP_OTLP_H
#define LOGS_FORMATS_OTLP_OTLP_H
#include "daemon/logs/formats/harness.h"

#define ATTRIBUTE_PREFIX "attr:"

enum { TRACE_ID_DIGITS = 32, SPAN_ID_DIGITS = 16 };

/* A new text of so many hexadecimal digits, or NULL unless the value is such an id. */
char *otlp_id(const json_t *value, size_t digits);

/* A new reduced span. The arguments are in OTLP's JSON encoding. */
json_t *otlp_reduce_span(struct reading *reading, const json_t *resource, const json_t *span);

/* Append a model call's input, or its output, to the messages of `run`. `attributes` is an object
 * of plain values. The first fails when the input is there but cannot be read. */
bool otlp_add_input(json_t *run, const json_t *attributes);
void otlp_add_output(json_t *run, const json_t *attributes);

enum trace_state { TRACE_READ, TRACE_LACKS_ROOT, TRACE_LACKS_TASK };

/* Emits the run of {span id: reduced span}, if there is one. */
enum trace_state otlp_read_trace(struct reading *reading, const char *id, json_t *spans,
                                 uint64_t line);
#endif
