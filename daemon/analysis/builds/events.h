/* Stores what happens to a result, once. Call these inside a transaction. */
#ifndef ANALYSIS_BUILDS_EVENTS_H
#define ANALYSIS_BUILDS_EVENTS_H
#include "daemon/analysis/figures/builds.h"
#include "daemon/analysis/figures/result.h"
#include "daemon/store/db.h"

/* The event of this number, in the arena. */
const struct event *event_load(PGconn *db, int64_t number, struct arena *arena, struct error *err);

/* The transaction must hold the result's claim. */
struct event_writer {
    PGconn *db;
    const char *benchmark, *agent;
    const struct result *published; /* NULL when it has no runs left */
    struct arena *arena;
    bool changed; /* set once an event has been stored or altered */
};

/* Each stores its event, if there is one and it is not stored yet. A build has at most one event
 * that says worse and one that says better, whatever their kind. */
bool events_raise_new(struct event_writer *writer, struct error *err) MUST_CHECK;
bool events_raise_build(struct event_writer *writer, const struct build *build,
                        struct error *err) MUST_CHECK;
bool events_raise_retraction(struct event_writer *writer, const char *number, bool undone,
                             struct error *err) MUST_CHECK;
/* For published figures whose intervals have left those of *earlier, where no two builds could show
 * it. Sets *earlier to the figures that the next ones are to be held against. */
bool events_raise_figures(struct event_writer *writer, struct builds builds,
                          const struct result **earlier, struct error *err) MUST_CHECK;

/* Withdraws the events since this time. Those that still hold come back when raised again. */
bool events_withdraw(struct event_writer *writer, const char *since, struct error *err) MUST_CHECK;
#endif
