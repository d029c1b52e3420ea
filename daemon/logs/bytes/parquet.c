#include "daemon/logs/bytes/parquet.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "embedded.h"

enum { COPY_BYTES = 1 << 16, COMPLAINT_BYTES = 300 };

struct parquet {
    struct stream stream; /* first, so that a stream can be cast to this */
    FILE *copy;           /* Parquet is read from its end, which a pipe does not allow */
    FILE *rows, *complaints;
    GPid duckdb; /* 0 once it has ended */
    uint64_t size, expanded, most_bytes;
};

static bool copy_file(struct parquet *parquet, struct stream *file, struct error *err)
{
    g_autofree char *buffer = g_malloc(COPY_BYTES);

    for (size_t got = COPY_BYTES; got == COPY_BYTES; parquet->size += got) {
        if (!file->read(file, buffer, COPY_BYTES, &got, err))
            return false;
        if (fwrite(buffer, 1, got, parquet->copy) != got || fflush(parquet->copy) != 0)
            return error_errno(err, "cannot write a temporary file");
    }
    return true;
}

static bool start_duckdb(struct parquet *parquet, struct error *err)
{
    const char *const command[] = {"duckdb",    "-init", "/dev/null",           "-bail", "-list",
                                   "-noheader", "-c",    sql_logs_parquet_rows, NULL};
    g_autoptr(GError) why = NULL;
    int output;

    if (!g_spawn_async_with_pipes_and_fds(
            NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
            fileno(parquet->copy), -1, fileno(parquet->complaints), NULL, NULL, 0, &parquet->duckdb,
            NULL, &output, NULL, &why))
        return error_set(err, ERR_INPUT,
                         "Parquet is read with DuckDB; put its program `duckdb` on PATH, as "
                         "`pip install duckdb-cli` does (%s)",
                         why->message);
    parquet->rows = fdopen(output, "r");
    return parquet->rows || error_errno(err, "cannot read from DuckDB");
}

static bool await_duckdb(struct parquet *parquet, struct error *err)
{
    char complaint[COMPLAINT_BYTES] = "";
    int status = -1;

    waitpid(parquet->duckdb, &status, 0);
    parquet->duckdb = 0;
    if (status == 0)
        return true;
    rewind(parquet->complaints);
    return error_set(err, ERR_INPUT, "DuckDB cannot read this Parquet file: %s",
                     fgets(complaint, sizeof complaint, parquet->complaints) ? g_strchomp(complaint)
                                                                             : "it gave no cause");
}

static bool read_rows(struct stream *stream, char *buffer, size_t size, size_t *got,
                      struct error *err)
{
    struct parquet *parquet = (struct parquet *)stream;

    *got = fread(buffer, 1, size, parquet->rows);
    parquet->expanded += *got;
    stream->over_limit =
        !expansion_check(parquet->size, parquet->expanded, parquet->most_bytes, err);
    return !stream->over_limit && (*got == size || !parquet->duckdb || await_duckdb(parquet, err));
}

static void close_file(FILE *file)
{
    if (file)
        fclose(file);
}

static void parquet_free(struct stream *stream)
{
    struct parquet *parquet = (struct parquet *)stream;

    close_file(parquet->rows);
    if (parquet->duckdb) {
        kill(parquet->duckdb, SIGKILL);
        waitpid(parquet->duckdb, NULL, 0);
    }
    close_file(parquet->copy);
    close_file(parquet->complaints);
    g_free(parquet);
}

struct stream *parquet_open(struct stream *file, uint64_t most_bytes, struct error *err)
{
    struct parquet *parquet = g_new(struct parquet, 1);

    *parquet = (struct parquet){{read_rows, parquet_free},
                                .copy = tmpfile(),
                                .complaints = tmpfile(),
                                .most_bytes = most_bytes};
    bool started = ((parquet->copy && parquet->complaints) ||
                    error_errno(err, "cannot make a temporary file")) &&
                   copy_file(parquet, file, err) && start_duckdb(parquet, err);
    stream_free(file);
    if (started)
        return &parquet->stream;
    parquet_free(&parquet->stream);
    return NULL;
}
