/* Runs and rejects that have been read and wait to be committed together. A reading thread fills a
 * buffer and then hands it whole to the committer. */
#ifndef STORE_INGEST_RUN_BUFFER_H
#define STORE_INGEST_RUN_BUFFER_H
#include <glib.h>

#include "daemon/base/digest.h"
#include "daemon/logs/read.h"

struct ingest_counts {
    uint64_t accepted, duplicates, revised, rejected;
    uint64_t revised_without_id, revised_other_trial;
    uint64_t mixed_models;      /* runs of an agent that is logged with more than one model */
    uint64_t retracted_sources; /* that repeat a source that had been retracted */
};
void ingest_counts_add(struct ingest_counts *sum, const struct ingest_counts *part);

/* What the committer has learnt of a source from its earlier buffers. */
struct source_state {
    int64_t id; /* 0 until its first commit */
    bool gave_new_runs, repeated_retracted_runs;
};

/* The part of one source that is in this buffer. */
struct buffered_source {
    json_t *row;                /* columns of relix_store.sources; "digest" once it has ended */
    json_t *rejects;            /* rows of relix_store.rejects */
    struct source_state *state; /* shared by the source's buffers; counted with g_atomic_rc_box */
    struct source_state next;   /* what state becomes if the commit succeeds */
    struct ingest_counts counts;
};

struct buffered_result {
    char *agent, *benchmark;
    char *latest_details;   /* as text, to skip the runs that repeat it */
    json_t *details;        /* all of them, merged */
    json_t *agent_versions; /* a set: the keys of an object */
    bool mixed_models;
    struct locked_result *locked; /* during a commit */
};
/* Whether both name a model, and not the same one. */
bool run_buffer_models_differ(const json_t *details, const json_t *other);
/* By agent and benchmark, for hash tables. */
guint buffered_result_hash(const void *item);
gboolean buffered_result_equal(const void *one, const void *other);

struct buffered_run {
    struct buffered_result *result;
    struct buffered_source *source;
    uint64_t line;
    struct digest identity, content;
    size_t at, size; /* of its columns in buffer.rows */
    size_t task_size;
    int64_t trial;
    bool has_id, has_batch;
};

struct run_buffer {
    bool replace; /* its runs become current even where a rule or an earlier sighting says no */
    GPtrArray *sources, *results;
    GArray *runs;
    GString *rows;
    size_t kept_rejects;

    GHashTable *results_by_name;
    GString *scratch;
};

struct run_buffer *run_buffer_new(bool replace);
void run_buffer_free(struct run_buffer *buffer);

/* Copies row, and takes a reference to state. */
struct buffered_source *run_buffer_add_source(struct run_buffer *buffer, const json_t *row,
                                              struct source_state *state);
void run_buffer_add_run(struct run_buffer *buffer, struct buffered_source *source,
                        const struct run *run, uint64_t line);
void run_buffer_keep_reject(struct run_buffer *buffer, struct buffered_source *source,
                            const struct reject *reject);

/* The run's task: task_size bytes with no NUL after them. */
const char *run_buffer_task(const struct run_buffer *buffer, const struct buffered_run *run);
#endif
