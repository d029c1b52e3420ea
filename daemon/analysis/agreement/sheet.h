/* A random sheet of runs for people to label, which `relix annotate` reads back. It never shows a
 * run's grade, score or grader's notes. */
#ifndef ANALYSIS_AGREEMENT_SHEET_H
#define ANALYSIS_AGREEMENT_SHEET_H
#include "daemon/base/arena.h"
#include "daemon/store/runs.h"

enum { SHEET_MAX_ROWS = 10000 };

struct sheet_request {
    struct run_query query; /* its agent and benchmark may be NULL for all */
    size_t size;
    uint64_t seed;
    bool only_unlabelled; /* of the runs that are drawn, leave out those that people labelled */
};

struct sheet_row {
    uint64_t place;
    struct run_key key;
    const char *agent, *benchmark, *task;
    int64_t trial;
    const char *messages; /* as plain text; NULL without a transcript */
    bool is_labelled;
};

struct sheet {
    struct arena *arena;
    const char *draw; /* the field of that name */
    GArray *rows;     /* in random order */
    size_t runs;      /* that it was drawn from */
};

/* Call it inside a transaction, and clear the sheet whether or not it succeeds. */
bool sheet_draw(PGconn *db, const struct sheet_request *request, struct sheet *sheet,
                struct error *err) MUST_CHECK;
void sheet_clear(struct sheet *sheet);
#endif
