/* Keeps a result's stored builds in step with their samples. Call these inside a transaction. */
#ifndef ANALYSIS_BUILDS_STORED_BUILDS_H
#define ANALYSIS_BUILDS_STORED_BUILDS_H
#include "daemon/analysis/builds/listing.h"

bool builds_load(PGconn *db, const char *benchmark, const char *agent, struct builds *out,
                 struct arena *arena, struct error *err) MUST_CHECK;

struct builds_request {
    const char *benchmark, *agent;
    const struct method *method;
    const char *settings;         /* a digest of those that the method comes from */
    struct build_listing listing; /* as it was stored with the samples */
    double now;                   /* by the database's clock, in seconds since 1970 */
    double timeout; /* the seconds without a new run after which a build is complete */
};

struct builds_update {
    struct builds builds;
    size_t unchanged; /* how many of the first builds are as they were */
    bool changed;     /* a build was added, dropped or looked at again */
    double due_in;    /* the seconds until the latest build times out; NAN when it is complete */
};

/* It measures a build only when its runs or the settings have changed. */
bool builds_update(PGconn *db, const struct builds_request *request, struct builds_update *out,
                   struct arena *arena, struct error *err) MUST_CHECK;
#endif
