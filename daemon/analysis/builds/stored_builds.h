/* Keeps a result's stored builds in step with its runs. Call these inside a transaction. */
#ifndef ANALYSIS_BUILDS_STORED_BUILDS_H
#define ANALYSIS_BUILDS_STORED_BUILDS_H
#include "daemon/analysis/figures/builds.h"
#include "daemon/base/arena.h"
#include "daemon/store/db.h"

bool builds_load(PGconn *db, const char *benchmark, const char *agent, struct builds *out,
                 struct arena *arena, struct error *err) MUST_CHECK;

struct builds_request {
    const char *benchmark, *agent;
    const struct method *method;
    const char *settings; /* a digest of those that the method comes from */
    /* Of the result's runs, as in wanted_samples. NULL when its stored sample has not all of them.
     */
    const char *version;
    double timeout; /* the seconds without a new run after which a build is complete */
};

struct builds_update {
    struct builds builds;
    size_t unchanged; /* how many of the first builds are as they were */
    bool changed;     /* a build was added, dropped or looked at again */
    double due_in;    /* the seconds until the latest build times out; NAN when it is complete */
};

/* It reads the runs of a build only when they or the settings have changed. */
bool builds_update(PGconn *db, const struct builds_request *request, struct builds_update *out,
                   struct arena *arena, struct error *err) MUST_CHECK;
#endif
