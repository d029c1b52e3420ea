#include "daemon/analysis/compute/overall_figures.h"
#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/store/wire.h"
#include "embedded.h"

struct profile_reader {
    PGconn *db;
    struct error *err;
};

static struct profile *read_profile(const PGresult *rows, int row, const char *benchmark,
                                    struct error *err)
{
    struct profile *profile =
        row < PQntuples(rows)
            ? profile_decode(PQgetvalue(rows, row, 0), (size_t)PQgetlength(rows, row, 0))
            : NULL;
    if (!profile)
        error_set(err, ERR_DATABASE, "the stored figures of %s are damaged", benchmark);
    return profile;
}

static struct profile *load_profile(const struct overall_entry *entry, void *context)
{
    const struct profile_reader *reader = context;
    g_autoptr(PGresult) row = db_query_binary(reader->db, sql_analysis_load_profile,
                                              DB_ARGS(DB_INTEGER(entry->id)), NULL, reader->err);
    return row ? read_profile(row, 0, entry->benchmark, reader->err) : NULL;
}

static bool add_benchmark(PGconn *db, const struct benchmark *benchmark,
                          struct overall_builder *builder, struct error *err)
{
    enum { SUMMARY, ID };
    g_autoptr(PGresult) rows = db_query_binary(db, sql_analysis_load_profile_summaries,
                                               DB_ARGS(DB_INTEGER(benchmark->board)), NULL, err);

    for (int row = 0; rows && row < (int)benchmark->results.count; row++) {
        struct profile *summary = read_profile(rows, row, benchmark->name, err);
        if (!summary)
            return false;
        overall_builder_add(builder, &benchmark->results.items[row], summary,
                            wire_integer(rows, row, ID, 0));
    }
    return rows != NULL;
}

static GBytes *encode_overall(PGconn *db, const char *boards, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    size_t count = 0;
    const struct benchmark *benchmarks = stored_boards_load(db, boards, &count, arena, err);
    struct overall_builder *builder = overall_builder_new();
    struct overall_figures overall;
    bool loaded = benchmarks != NULL;

    for (size_t i = 0; loaded && i < count; i++)
        loaded = benchmarks[i].hidden || add_benchmark(db, &benchmarks[i], builder, err);
    loaded = loaded && overall_builder_finish(builder, load_profile,
                                              &(struct profile_reader){db, err}, &overall, arena);
    overall_builder_free(builder);
    return loaded ? codec_encode(layout_overall, &overall) : NULL;
}

static GBytes *encode_method(const char *section_text, struct error *err)
{
    json_auto_t *section = json_loads(section_text, 0, NULL);
    struct method method;
    return method_from_section(section, &method, err) ? codec_encode(layout_method, &method) : NULL;
}

bool step_snapshot(PGconn *db, struct refresh_subject subject, struct refresh_outcome *made,
                   struct error *err)
{
    enum { METHOD_SECTION, BOARDS };
    (void)subject;
    g_autoptr(PGresult) next =
        db_query(db, sql_analysis_next_snapshot, DB_ARGS(formula_version), err);
    if (!next || PQntuples(next) == 0)
        return next != NULL;

    const char *section = PQgetvalue(next, 0, METHOD_SECTION),
               *boards = PQgetvalue(next, 0, BOARDS);
    g_autoptr(GBytes) method = encode_method(section, err);
    g_autoptr(GBytes) overall = method ? encode_overall(db, boards, err) : NULL;
    g_autoptr(PGresult) saved =
        overall ? db_query_binary(db, sql_analysis_save_snapshot, DB_ARGS(section, boards),
                                  (GBytes *[]){method, overall, NULL}, err)
                : NULL;
    made->made_snapshot = true;
    return saved && db_run(db, sql_analysis_thin_history, DB_NO_ARGS, err);
}
