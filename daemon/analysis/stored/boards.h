/* Reads stored figures back. Call these inside a transaction. */
#ifndef ANALYSIS_STORED_BOARDS_H
#define ANALYSIS_STORED_BOARDS_H
#include "daemon/analysis/figures/index.h"
#include "daemon/analysis/stored/codec.h"

/* A cell of a binary result, for the caller to unref before the result is cleared. */
GBytes *stored_cell(const PGresult *rows, int row, int column);
/* codec_decode() of such a cell. */
bool stored_decode(codec_layout *layout, void *item, const PGresult *rows, int row, int column,
                   struct arena *arena, struct error *err) MUST_CHECK;

/* `ids` is the text of an SQL array. Returns *count benchmarks in the arena, by name, or NULL on
 * failure. */
const struct benchmark *stored_boards_load(PGconn *db, const char *ids, size_t *count,
                                           struct arena *arena, struct error *err);
#endif
