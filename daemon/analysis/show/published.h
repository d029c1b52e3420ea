/* The runs of a result that the setting `publish_transcripts` puts on the site. */
#ifndef ANALYSIS_SHOW_PUBLISHED_H
#define ANALYSIS_SHOW_PUBLISHED_H
#include "daemon/analysis/figures/detail.h"
#include "daemon/analysis/show/shown_run.h"

/* docs/site.md states these limits. */
enum {
    PUBLISHED_RUNS_OF_RESULT = 200,
    PUBLISHED_RUNS_OF_BENCHMARK = 4000,
    PUBLISHED_BYTES_OF_RESULT = 64 << 20, /* of transcripts */
};

/* A run that is not published is NULL. */
struct published_task {
    const struct task_outcomes *outcomes;
    const struct shown_run *cells[CONDITION_COUNT][OVERVIEW_GRID_RUNS]; /* as the letters go */
    const struct shown_run *passing, *failing; /* at baseline; both or neither */
};

struct published_runs {
    struct published_task *tasks; /* those of the card's grid, in its order */
    size_t task_count;
    const struct shown_run **runs; /* all that the tasks point at, each once */
    size_t run_count;
};

/* Given the tasks' outcomes, chooses at most `most` of their runs among those of the query, and
 * reads them into the arena. Call it inside a transaction. */
bool published_runs_read(PGconn *db, const struct run_query *query, size_t most,
                         struct published_runs *published, struct arena *arena,
                         struct error *err) MUST_CHECK;

/* Text that changes whenever the benchmark's published runs may have, or with NULL those of any. It
 * is empty while the stored settings publish none. The caller frees it. */
char *published_runs_version(PGconn *db, const char *benchmark, struct error *err);
#endif
