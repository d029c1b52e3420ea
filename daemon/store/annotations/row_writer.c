#include "daemon/store/annotations/row_writer.h"

#include <pthread.h>

#include "daemon/store/annotations/annotations.h"

enum { COMMIT_ROWS = 1000 };

struct row_writer {
    PGconn *db;
    json_t *waiting;
    json_t *committing; /* NULL unless the thread runs */
    pthread_t thread;
    bool failed;
    struct error failure;
};

struct row_writer *row_writer_new(PGconn *db)
{
    return g_memdup2(&(struct row_writer){db, json_array()}, sizeof(struct row_writer));
}

static void *commit(void *context)
{
    struct row_writer *writer = context;
    struct error *err = &writer->failure;

    writer->failed = !db_end(writer->db,
                             db_begin(writer->db, err) &&
                                 annotations_add(writer->db, writer->committing, NULL, err),
                             err);
    return NULL;
}

static bool await_commit(struct row_writer *writer, struct error *err)
{
    if (writer->committing)
        pthread_join(writer->thread, NULL);
    json_decref(g_steal_pointer(&writer->committing));
    if (writer->failed)
        *err = writer->failure;
    return !writer->failed;
}

static bool start_commit(struct row_writer *writer, struct error *err)
{
    if (!await_commit(writer, err))
        return false;
    writer->committing = writer->waiting;
    writer->waiting = json_array();
    if (pthread_create(&writer->thread, NULL, commit, writer) != 0)
        g_error("cannot start a thread");
    return true;
}

void row_writer_free(struct row_writer *writer)
{
    struct error reported_before;

    await_commit(writer, &reported_before);
    json_decref(writer->waiting);
    g_free(writer);
}

bool row_writer_add(struct row_writer *writer, json_t *row, struct error *err)
{
    json_array_append_new(writer->waiting, row);
    return json_array_size(writer->waiting) < COMMIT_ROWS || start_commit(writer, err);
}

bool row_writer_flush(struct row_writer *writer, struct error *err)
{
    return (json_array_size(writer->waiting) == 0 || start_commit(writer, err)) &&
           await_commit(writer, err);
}
