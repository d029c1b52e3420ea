/* Reads what is new in some watched files, and once that is committed records how far it got. */
#ifndef SERVER_WATCH_WATCH_READER_H
#define SERVER_WATCH_WATCH_READER_H
#include "daemon/server/background.h"
#include "daemon/server/watch/tree.h"
#include "daemon/store/ingest/ingest.h"

enum harvest_result {
    HARVEST_DONE,
    HARVEST_TAKEN,      /* another daemon is reading it */
    HARVEST_UNFINISHED, /* it stops in mid-document, and may yet be completed */
    HARVEST_FAILED,
};

struct harvest_item {
    struct watched_file *file;
    bool patient; /* if it is cut short, that is no reject yet */
    enum harvest_result result;
    gint64 overhead; /* microseconds of work that its next change will cause again */
};

struct harvester {
    struct chore *chore;
    struct vitals *vitals;
    struct tree *tree;
    struct committer *committer;
    PGconn *db;
    json_t *notices; /* a set of those logged, so that each is logged once */
};

/* An intake whose sources are recorded as this host's watcher's. The caller frees it. */
struct intake *harvest_intake(const struct harvester *harvester,
                              const struct read_options *options);

/* The files share one root. After a failure their results mean nothing. */
bool harvest(const struct harvester *harvester, struct harvest_item *items, size_t count,
             struct error *err) MUST_CHECK;
#endif
