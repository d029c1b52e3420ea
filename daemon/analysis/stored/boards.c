#include "daemon/analysis/stored/boards.h"

#include "daemon/analysis/stored/layouts.h"
#include "daemon/store/each_row.h"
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

struct loading {
    GArray *benchmarks;
    struct arena *arena;
    struct error *damage;
    bool is_damaged;
};

static bool take_board(const PGresult *row, void *context, struct error *err)
{
    enum { ID, STAMP, BOARD };
    struct loading *loading = context;
    struct benchmark benchmark = {.board = wire_integer(row, 0, ID, 0),
                                  .version = arena_text(loading->arena, wire_text(row, 0, STAMP))};

    (void)err; /* failing would cost the connection */
    loading->is_damaged |=
        !stored_decode(layout_board, &benchmark, row, 0, BOARD, loading->arena, loading->damage);
    g_array_append_val(loading->benchmarks, benchmark);
    return true;
}

/* A row at a time, since the rows take more memory than what they are read into. */
const struct benchmark *stored_boards_load(PGconn *db, const char *ids, size_t *count,
                                           struct arena *arena, struct error *err)
{
    g_autoptr(GArray) loaded = g_array_new(FALSE, FALSE, sizeof(struct benchmark));
    struct loading loading = {loaded, arena, err};

    if (!db_each_row(db, sql_analysis_load_boards, DB_ARGS(ids), take_board, &loading, err) ||
        loading.is_damaged)
        return NULL;
    struct benchmark *benchmarks = ARENA_ARRAY(arena, struct benchmark, loaded->len);
    for (*count = 0; *count < loaded->len; ++*count)
        benchmarks[*count] = g_array_index(loaded, struct benchmark, *count);
    return benchmarks;
}
