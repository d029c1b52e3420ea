#include "daemon/analysis/refresh/refresh.h"

#include "daemon/analysis/refresh/steps.h"
#include "daemon/base/parallel.h"
#include "daemon/store/wire.h"
#include "embedded.h"

struct refresher {
    struct store *store;
    PGconn **first; /* the caller's, since a new connection takes long to fill its caches */
    PGconn *others[PARALLEL_MAX_WORKERS - 1];
};

/* One step, over everything that is due for it. */
struct pass {
    struct refresher *refresher;
    refresh_step *step;
    const PGresult *subjects; /* rows of a benchmark and an agent; NULL for the snapshot */
    bool *claimed;            /* by subject: this process has had its turn at it */
    bool waits;
    struct refresh_outcome made[PARALLEL_MAX_WORKERS];
};

struct refresher *refresher_new(struct store *store, PGconn **db)
{
    struct refresher *refresher = g_new(struct refresher, 1);
    *refresher = (struct refresher){store, db};
    return refresher;
}

void refresher_free(struct refresher *refresher)
{
    for (size_t i = 0; refresher && i < G_N_ELEMENTS(refresher->others); i++)
        PQfinish(refresher->others[i]);
    g_free(refresher);
}

/* NULL on failure. */
static PGconn *connect_worker(struct refresher *refresher, size_t worker, struct error *err)
{
    PGconn **db = worker == 0 ? refresher->first : &refresher->others[worker - 1];
    return store_reconnect(refresher->store, db, err) ? *db : NULL;
}

static size_t count_subjects(const PGresult *subjects)
{
    return subjects ? (size_t)PQntuples(subjects) : 1;
}

static bool claim_and_work(struct pass *pass, PGconn *db, size_t index, size_t worker,
                           struct error *err)
{
    struct refresh_subject subject = {0};
    if (pass->subjects)
        subject = (struct refresh_subject){wire_text(pass->subjects, (int)index, 0),
                                           wire_text(pass->subjects, (int)index, 1)};

    g_autoptr(PGresult) claim = db_query_binary(
        db, sql_analysis_claim, DB_ARGS(subject.benchmark, subject.agent, pass->waits ? "t" : "f"),
        NULL, err);
    if (!claim)
        return false;
    pass->claimed[index] = wire_integer(claim, 0, 0, false);
    return !pass->claimed[index] || pass->step(db, subject, &pass->made[worker], err);
}

/* Only a snapshot must reach the disk: its number is published. */
static bool take_turn(size_t index, size_t worker, void *context, struct error *err)
{
    struct pass *pass = context;
    if (pass->claimed[index])
        return true;
    PGconn *db = connect_worker(pass->refresher, worker, err);
    if (!db)
        return false;
    bool begun = pass->step == step_snapshot ? db_begin(db, err) : db_begin_disposable(db, err);
    return db_end(db, begun && claim_and_work(pass, db, index, worker, err), err);
}

/* A board spreads its own work over the processors, and holds a whole benchmark in memory. */
static bool take_turns(struct pass *pass, struct error *err)
{
    size_t count = count_subjects(pass->subjects);
    if (pass->step == step_sample || pass->step == step_builds)
        return parallel_for(count, take_turn, pass, err);
    for (size_t i = 0; i < count; i++) {
        if (!take_turn(i, 0, pass, err))
            return false;
    }
    return true;
}

static bool run_pass(struct refresher *refresher, refresh_step *step, const PGresult *subjects,
                     enum refresh_patience patience, struct refresh_outcome *outcome,
                     struct error *err)
{
    g_autofree bool *claimed = g_new0(bool, count_subjects(subjects));
    struct pass pass = {refresher, step, subjects, claimed};
    bool done = take_turns(&pass, err);

    pass.waits = true;
    done = done && (patience == REFRESH_SKIP || take_turns(&pass, err));
    for (size_t i = 0; done && i < PARALLEL_MAX_WORKERS; i++) {
        outcome->samples += pass.made[i].samples;
        outcome->assessments += pass.made[i].assessments;
        outcome->boards += pass.made[i].boards;
        outcome->made_snapshot |= pass.made[i].made_snapshot;
    }
    return done;
}

static PGresult *ask(struct refresher *refresher, const char *sql, struct db_args args,
                     struct error *err)
{
    PGconn *db = connect_worker(refresher, 0, err);
    if (!db)
        return NULL;
    g_autoptr(PGresult) answer =
        db_begin_disposable(db, err) ? db_query_binary(db, sql, args, NULL, err) : NULL;
    return db_end(db, answer != NULL, err) ? g_steal_pointer(&answer) : NULL;
}

static bool run_samples(struct refresher *refresher, const char *benchmark,
                        enum refresh_patience patience, struct refresh_outcome *outcome,
                        struct error *err)
{
    g_autoptr(PGresult) stale =
        ask(refresher, sql_analysis_stale_samples, DB_ARGS(benchmark, formula_version), err);
    return stale && run_pass(refresher, step_sample, stale, patience, outcome, err);
}

bool refresh_samples(struct refresher *refresher, const char *benchmark, struct error *err)
{
    return run_samples(refresher, benchmark, REFRESH_WAIT, &(struct refresh_outcome){0}, err);
}

static bool run_ratings(struct refresher *refresher, enum refresh_patience patience,
                        struct refresh_outcome *outcome, struct error *err)
{
    g_autoptr(PGresult) stale =
        ask(refresher, sql_votes_stale, DB_ARGS(NULL, formula_version), err);
    return stale && run_pass(refresher, step_ratings, stale, patience, outcome, err);
}

bool refresh_ratings(struct refresher *refresher, struct error *err)
{
    return run_ratings(refresher, REFRESH_WAIT, &(struct refresh_outcome){0}, err);
}

static bool run_builds(struct refresher *refresher, enum refresh_patience patience,
                       struct refresh_outcome *outcome, struct error *err)
{
    g_autoptr(PGresult) stale = ask(refresher, sql_builds_stale, DB_ARGS(formula_version), err);
    if (!stale || !run_pass(refresher, step_builds, stale, patience, outcome, err))
        return false;

    g_autoptr(PGresult) revision = ask(refresher, sql_builds_revision, DB_NO_ARGS, err);
    if (revision)
        outcome->builds_revision = wire_integer(revision, 0, 0, 0);
    return revision != NULL;
}

bool refresh(struct refresher *refresher, enum refresh_patience patience,
             struct refresh_outcome *outcome, struct error *err)
{
    *outcome = (struct refresh_outcome){0};
    if (!run_samples(refresher, NULL, patience, outcome, err) ||
        !run_ratings(refresher, patience, outcome, err))
        return false;

    g_autoptr(PGresult) boards =
        ask(refresher, sql_analysis_stale_boards, DB_ARGS(NULL, formula_version), err);
    if (!boards || !run_pass(refresher, step_board, boards, patience, outcome, err) ||
        !run_pass(refresher, step_snapshot, NULL, patience, outcome, err) ||
        !run_builds(refresher, patience, outcome, err))
        return false;

    g_autoptr(PGresult) latest = ask(refresher, sql_analysis_latest_snapshot, DB_NO_ARGS, err);
    if (latest)
        outcome->snapshot = wire_integer(latest, 0, 0, 0);
    return latest != NULL;
}
