/* Runs and rejects that have been read and wait to be committed together. A reading thread fills a
 * buffer and then hands it whole to the committer. */
#ifndef STORE_INGEST_RUN_BUFFER_H
#define STORE_INGEST_RUN_BUFFER_H
#include <glib.h>

#include "daemon/logs/read.h"
#include "daemon/store/ingest/counts.h"
#include "daemon/store/row.h"

/* What the committer has learnt of a source from its earlier buffers. */
struct source_state {
    int64_t id; /* 0 until its first commit */
    bool stored_something;
};

/* The part of one source that is in this buffer. */
struct buffered_source {
    GString *row;               /* columns of relix_store.sources, as a JSON object left open */
    bool has_ended;             /* and so the row has a digest */
    json_t *rejects;            /* rows of relix_store.rejects */
    struct source_state *state; /* shared by the source's buffers; counted with g_atomic_rc_box */
    struct source_state next;   /* what state becomes if the commit succeeds */
    struct ingest_counts counts;
    size_t run_count;
    bool is_retracted; /* during a commit */
};

struct buffered_result {
    char *agent, *benchmark;
    struct locked_result *locked; /* during a commit */
};
/* By agent and benchmark, for hash tables. */
guint buffered_result_hash(const void *item);
gboolean buffered_result_equal(const void *one, const void *other);

/* A row of relix_store.agent_details. */
struct buffered_details {
    char *text, *model, *version;
    struct digest digest;
    int64_t id;
};

struct buffered_run {
    struct buffered_result *result;
    struct buffered_source *source;
    const struct buffered_details *details; /* NULL when it has none */
    const char *batch;                      /* NULL when it has none */
    char *transcript;                       /* NULL when it has none */
    uint64_t line;
    struct digest identity;
    struct row_digests digests;
    size_t at, size; /* of its columns in buffer.rows */
    size_t task_size;
    int64_t trial;
    char task_released[sizeof "2024-08-01"]; /* empty when it has none */
    bool has_id;
    /* Format 1 filed the run before this one under these other names. Only one of the two is
     * stored: a commit sets is_left_out for the other. */
    bool is_former, is_left_out;
};

struct run_buffer {
    bool replace;    /* its runs become current even where a rule or an earlier sighting says no */
    bool is_limited; /* its sender may speak of one benchmark only */
    GPtrArray *sources, *results;
    GArray *runs;
    GString *rows;
    GHashTable *batches; /* a set of names */
    size_t kept_rejects, former_runs;
    size_t text_bytes; /* of its details and transcripts */

    GHashTable *results_by_name, *details_by_text;
    const struct buffered_details *latest_details;
    GString *scratch;
};

struct run_buffer *run_buffer_new(bool replace, bool is_limited);
void run_buffer_free(struct run_buffer *buffer);

/* Copies row, and takes a reference to state. */
struct buffered_source *run_buffer_add_source(struct run_buffer *buffer, const char *row,
                                              struct source_state *state);
void run_buffer_add_run(struct run_buffer *buffer, struct buffered_source *source,
                        const struct run *run, uint64_t line);
void run_buffer_keep_reject(struct run_buffer *buffer, struct buffered_source *source,
                            const struct reject *reject);

static inline struct buffered_run *run_buffer_run(const struct run_buffer *buffer, size_t index)
{
    return &g_array_index(buffer->runs, struct buffered_run, index);
}

/* The run's task: task_size bytes with no NUL after them. */
const char *run_buffer_task(const struct run_buffer *buffer, const struct buffered_run *run);
/* A new object {task, identity}. */
json_t *run_buffer_key(const struct run_buffer *buffer, const struct buffered_run *run);
#endif
