/* Sources that are read side by side, and reach the sink as if one had been read after the other.
 * A reader runs ahead until it has something to hand over, and then waits for the earlier ones, so
 * no run is ever held back in memory. That suits harnesses, which mostly parse a whole file first.
 */
#ifndef LOGS_READ_ORDER_H
#define LOGS_READ_ORDER_H
#include "daemon/logs/reading/sink.h"

/* Reads at most one source into the sink, on any thread. It fails only when the sink does. */
typedef bool source_reader(size_t index, struct sink *sink, void *context, struct error *err);

/* Calls read for each index below count. After a failure nothing more reaches the sink. */
bool read_in_order(size_t count, source_reader *read, void *context, struct sink *sink,
                   struct error *err) MUST_CHECK;
#endif
