/* The rows of a Parquet file as JSON Lines, from the program `duckdb`. */
#ifndef LOGS_BYTES_PARQUET_H
#define LOGS_BYTES_PARQUET_H
#include "daemon/logs/bytes/stream.h"

/* Reads `file` to its end, and frees it. The limits on expansion are those of stream_expand. */
struct stream *parquet_open(struct stream *file, uint64_t most_bytes, struct error *err);
#endif
