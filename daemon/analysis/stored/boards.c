#include "daemon/analysis/stored/boards.h"

#include "daemon/analysis/stored/layouts.h"
#include "daemon/store/wire.h"
#include "embedded.h"

GBytes *stored_cell(const PGresult *rows, int row, int column)
{
    return g_bytes_new_static(PQgetvalue(rows, row, column),
                              (size_t)PQgetlength(rows, row, column));
}

bool stored_decode(codec_layout *layout, void *item, const PGresult *rows, int row, int column,
                   struct arena *arena, struct error *err)
{
    g_autoptr(GBytes) bytes = stored_cell(rows, row, column);
    return codec_decode(layout, item, bytes, arena, err);
}

const struct benchmark *stored_boards_load(PGconn *db, const char *ids, size_t *count,
                                           struct arena *arena, struct error *err)
{
    enum { ID, STAMP, BOARD };
    g_autoptr(PGresult) rows =
        db_query_binary(db, sql_analysis_load_boards, DB_ARGS(ids), NULL, err);
    if (!rows)
        return NULL;

    *count = (size_t)PQntuples(rows);
    struct benchmark *benchmarks = ARENA_ARRAY(arena, struct benchmark, *count);
    for (int row = 0; row < PQntuples(rows); row++) {
        benchmarks[row].board = wire_integer(rows, row, ID, 0);
        benchmarks[row].version = arena_text(arena, wire_text(rows, row, STAMP));
        if (!stored_decode(layout_board, &benchmarks[row], rows, row, BOARD, arena, err))
            return NULL;
    }
    return benchmarks;
}
