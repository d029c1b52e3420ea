/* Reads one result's runs, and stores its sample and those of its builds. */
#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/samples/reduce.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/store/wire.h"
#include "embedded.h"

/* The columns of relix_store.begin_sample. */
enum { RUNS_VERSION, SECTION, EARLIER_LISTING, RETRACTIONS };

struct sampling {
    PGconn *db;
    const PGresult *start;
    struct run_query query;
    struct build_sampler builds;
    struct reduction reduction;
    struct arena *arena;
};

/* Under a window, the builds that changed may lie outside it, and take a pass of their own. */
static bool read_runs(struct sampling *s, const struct benchmark_method *configured,
                      struct error *err)
{
    struct build_listing listing, earlier;
    struct run_query of_builds = s->query;

    if (!stored_decode(layout_build_listing, &earlier, s->start, 0, EARLIER_LISTING, s->arena,
                       err) ||
        !builds_list(s->db, &s->query, &listing, s->arena, err))
        return false;
    s->query.choice = window_choice(configured->window, listing, s->arena);
    bool all_runs = !s->query.choice.builds && !s->query.choice.from;
    s->builds = build_sampler_new(listing, earlier, all_runs, s->arena);
    of_builds.choice = build_sampler_choice(&s->builds, s->arena);
    of_builds.names_builds = of_builds.choice.builds != NULL;

    struct build_sampler *alongside = all_runs && of_builds.names_builds ? &s->builds : NULL;
    return reduce(s->db, &s->query, configured->method.excluded_tasks, alongside, &s->reduction,
                  err) &&
           (alongside || !of_builds.names_builds ||
            runs_each(s->db, &of_builds, build_sampler_add, &s->builds, err));
}

static bool save(struct sampling *s, struct error *err)
{
    const struct reduction *reduction = &s->reduction;
    g_autoptr(GBytes) listing = codec_encode(layout_build_listing, &s->builds.listing);
    g_autofree char *signs = json_to_text(reduction->unstored_signs);
    g_autoptr(PGresult) saved = db_query_binary(
        s->db, sql_analysis_save_sample,
        DB_ARGS(s->query.benchmark, s->query.agent, wire_text(s->start, 0, RUNS_VERSION),
                formula_version, DB_INTEGER(reduction->runs), reduction->digest,
                wire_text(s->start, 0, RETRACTIONS)),
        (GBytes *[]){reduction->run_overview, reduction->bytes, reduction->diagnosis, listing,
                     NULL},
        err);

    return saved && build_sampler_save(&s->builds, s->db, &s->query, err) &&
           (json_object_size(reduction->unstored_signs) == 0 ||
            db_run(s->db, sql_analysis_keep_signs, DB_ARGS(signs), err));
}

/* The version is read before the runs, so that a run which arrives meanwhile leaves it stale. */
bool step_sample(PGconn *db, struct refresh_subject subject, struct refresh_outcome *made,
                 struct error *err)
{
    g_autoptr(PGresult) start =
        db_query_binary(db, sql_analysis_begin_sample,
                        DB_ARGS(subject.benchmark, subject.agent, formula_version), NULL, err);
    if (!start || PQntuples(start) == 0)
        return start != NULL;

    json_auto_t *section = json_loads(PQgetvalue(start, 0, SECTION), 0, NULL);
    struct benchmark_method *configured = benchmark_method_new(NULL, section, err);
    g_autoptr(Arena) arena = arena_new();
    struct sampling sampling = {db, start, {subject.benchmark, subject.agent}, .arena = arena};
    bool saved = configured && read_runs(&sampling, configured, err) && save(&sampling, err);

    reduction_clear(&sampling.reduction);
    build_sampler_clear(&sampling.builds);
    benchmark_method_free(configured);
    made->samples += saved;
    return saved;
}
