#include "daemon/analysis/refresh/refresh.h"

#include "daemon/analysis/refresh/steps.h"
#include "daemon/base/parallel.h"
#include "embedded.h"

struct refresher {
    struct store *store;
    PGconn *db[PARALLEL_MAX_WORKERS];
};

/* One step, over everything that is due for it. */
struct pass {
    struct refresher *refresher;
    refresh_step *step;
    const json_t *subjects;
    bool *claimed; /* by subject: this process has had its turn at it */
    bool waits;
    struct refresh_outcome made[PARALLEL_MAX_WORKERS];
};

struct refresher *refresher_new(struct store *store)
{
    struct refresher *refresher = g_new0(struct refresher, 1);
    refresher->store = store;
    return refresher;
}

void refresher_free(struct refresher *refresher)
{
    for (size_t i = 0; refresher && i < PARALLEL_MAX_WORKERS; i++)
        PQfinish(refresher->db[i]);
    g_free(refresher);
}

static bool claim_and_work(struct pass *pass, size_t index, size_t worker, struct error *err)
{
    PGconn *db = pass->refresher->db[worker];
    const json_t *subject = json_array_get(pass->subjects, index);
    json_auto_t *claimed = db_json(db, sql_analysis_claim,
                                   DB_ARGS(json_text_at(subject, "benchmark"),
                                           json_text_at(subject, "agent"), pass->waits ? "t" : "f"),
                                   err);
    pass->claimed[index] = json_is_true(claimed);
    return claimed && (!json_is_true(claimed) || pass->step(db, subject, &pass->made[worker], err));
}

/* Only a snapshot must reach the disk: its number is published. */
static bool take_turn(size_t index, size_t worker, void *context, struct error *err)
{
    struct pass *pass = context;
    if (pass->claimed[index])
        return true;
    if (!store_reconnect(pass->refresher->store, &pass->refresher->db[worker], err))
        return false;
    PGconn *db = pass->refresher->db[worker];
    bool begun = pass->step == step_snapshot ? db_begin(db, err) : db_begin_disposable(db, err);
    return db_end(db, begun && claim_and_work(pass, index, worker, err), err);
}

/* A board spreads its own work over the processors, and holds a whole benchmark in memory. */
static bool take_turns(struct pass *pass, struct error *err)
{
    size_t count = json_array_size(pass->subjects);
    if (pass->step == step_sample)
        return parallel_for(count, take_turn, pass, err);
    for (size_t i = 0; i < count; i++) {
        if (!take_turn(i, 0, pass, err))
            return false;
    }
    return true;
}

static bool run_pass(struct refresher *refresher, refresh_step *step, const json_t *subjects,
                     enum refresh_patience patience, struct refresh_outcome *outcome,
                     struct error *err)
{
    g_autofree bool *claimed = g_new0(bool, json_array_size(subjects));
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

static json_t *ask(struct refresher *refresher, const char *sql, struct db_args args,
                   struct error *err)
{
    if (!store_reconnect(refresher->store, &refresher->db[0], err))
        return NULL;
    PGconn *db = refresher->db[0];
    json_auto_t *answer = db_begin_disposable(db, err) ? db_json(db, sql, args, err) : NULL;
    return db_end(db, answer != NULL, err) ? json_incref(answer) : NULL;
}

static bool run_samples(struct refresher *refresher, const char *benchmark,
                        enum refresh_patience patience, struct refresh_outcome *outcome,
                        struct error *err)
{
    json_auto_t *stale = ask(refresher, sql_analysis_stale_samples, DB_ARGS(benchmark), err);
    return stale && run_pass(refresher, step_sample, stale, patience, outcome, err);
}

bool refresh_samples(struct refresher *refresher, const char *benchmark, struct error *err)
{
    return run_samples(refresher, benchmark, REFRESH_WAIT, &(struct refresh_outcome){0}, err);
}

bool refresh(struct refresher *refresher, enum refresh_patience patience,
             struct refresh_outcome *outcome, struct error *err)
{
    *outcome = (struct refresh_outcome){0};
    if (!run_samples(refresher, NULL, patience, outcome, err))
        return false;

    json_auto_t *boards = ask(refresher, sql_analysis_stale_boards, DB_ARGS(NULL), err);
    json_auto_t *whole = json_pack("[{}]");
    if (!boards || !run_pass(refresher, step_board, boards, patience, outcome, err) ||
        !run_pass(refresher, step_snapshot, whole, patience, outcome, err))
        return false;

    json_auto_t *latest = ask(refresher, sql_analysis_latest_snapshot, DB_NO_ARGS, err);
    outcome->snapshot = json_integer_value(latest);
    return latest != NULL;
}
