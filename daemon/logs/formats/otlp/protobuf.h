/* OTLP's binary encoding, turned into its JSON encoding one span at a time. */
#ifndef LOGS_FORMATS_OTLP_PROTOBUF_H
#define LOGS_FORMATS_OTLP_PROTOBUF_H
#include "daemon/logs/reading/reading.h"

/* Whether the bytes begin a request, or a Collector's file of requests that each follow their size.
 */
bool protobuf_recognises(const struct source_start *start);

/* Both values live for the call alone. Returns whether to go on. */
typedef bool span_handler(const json_t *resource, const json_t *span, void *context);

/* Fails when the bytes are at fault, and not when the handler stops it. */
bool protobuf_read(struct reading *reading, span_handler *handle, void *context,
                   struct error *err) MUST_CHECK;
#endif
