/* A result's builds, and its events. docs/builds.md says what they are. */
#ifndef ANALYSIS_FIGURES_BUILDS_H
#define ANALYSIS_FIGURES_BUILDS_H
#include "metrics/change/change.h"

enum build_kind { BUILD_BATCH, BUILD_VERSION, BUILD_DAY };
extern const char *const build_kind_names[]; /* batch, version, day; then NULL */

struct build {
    const char *name;
    enum build_kind kind;
    const char *started_at, *ended_at; /* when its first and its last run ended */
    size_t runs;
    const char *key; /* a digest of its runs and of the settings that its figures were made under */

    size_t tasks;
    struct metric_set components;
    bool partial;
    const char *unranked;                  /* why its index would get no rank, or NULL */
    struct estimate metrics[METRIC_COUNT]; /* only the watched ones are measured */

    enum build_progress progress;
    struct build_change change;
};

struct builds {
    const struct build *items; /* oldest first */
    size_t count;
};

enum event_kind {
    EVENT_NEW,      /* an agent's first result on a benchmark */
    EVENT_CHANGE,   /* a build differs from those before it */
    EVENT_CRITICAL, /* a build has a critical violation, and may differ as well */
    EVENT_FIGURES,  /* the published figures moved for a reason that no two builds show */
    EVENT_RETRACTION,
};
extern const char *const event_kind_names[]; /* new, change, critical, figures, retraction; NULL */

struct event {
    int64_t number;
    const char *id; /* a UUID */
    const char *created_at;
    const char *withdrawn_at; /* NULL while it stands */
    enum event_kind kind;
    enum verdict verdict; /* inconclusive for a new agent and for a retraction */
    const char *benchmark, *agent;
    const char *build;           /* may be NULL */
    const char *title, *summary; /* plain text that holds users' names */
    struct metric_move moves[WATCHED_COUNT];
    size_t move_count;
};

struct events {
    const struct event *items;
    size_t count;
};
#endif
