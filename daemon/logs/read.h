/* Logs in, runs out. Readers keep no shared state, so any number may run at once. */
#ifndef LOGS_READ_H
#define LOGS_READ_H
#include <stdint.h>

#include "daemon/base/error.h"
#include "daemon/logs/annotation.h"
#include "daemon/logs/options.h"
#include "metrics/run.h"

/* A place between two lines of a plain JSON Lines file, where reading can go on later. */
struct resume_point {
    uint64_t offset, line;
};

/* One file, upload or stream. All but name are final only at sink.end. */
struct source {
    const char *name;   /* an absolute path, or what the caller named a buffer; valid UTF-8 */
    const char *format; /* NULL when none was recognised */
    char digest[48];    /* "xxh128:<hex>" of the bytes read, before decompression */
    uint64_t bytes;
    bool companion;             /* a harness's file that holds no runs, skipped on purpose */
    bool cut_short;             /* it ended in mid-document, as a file being written does */
    struct resume_point resume; /* zero unless the format can be read on from here */
};

/* A record, or a whole source (line 0), that gave no run. It never holds raw transcript. */
struct reject {
    uint64_t line;
    const char *field;   /* NULL when no one field is at fault */
    const char *message; /* complete without field: "confidence: 90 is not between 0 and 1" */
    bool over_limit;
};

/* Receives what is read: begin, then runs, rejects and notices, then end, one source at a time.
 * The calls for a directory come from several threads, but never two at once. Arguments live for
 * the call alone. Returning false stops the reading. */
struct sink {
    bool (*begin)(struct sink *sink, const struct source *source, struct error *err);
    /* line: where the record starts; in an archive, the member's number */
    bool (*run)(struct sink *sink, const struct run *run, uint64_t line, struct error *err);
    bool (*reject)(struct sink *sink, const struct reject *reject, struct error *err);
    /* Something the user should know. Equal texts are shown once, so leave the place out. */
    void (*notice)(struct sink *sink, const char *text);
    bool (*end)(struct sink *sink, const struct source *source, struct error *err);
    /* Optional. The reader is about to look for this file beside the source. */
    void (*consult)(struct sink *sink, const char *path);
    /* Optional. Returns once the sources before this one have ended. */
    void (*await_earlier)(struct sink *sink);
    /* Called in place of run under read_options.annotations, which does not go with a directory. */
    bool (*annotation)(struct sink *sink, const struct annotation *annotation, uint64_t line,
                       struct error *err);
};

/* Bad content goes to sink.reject. These fail only when the sink does, or when the path that was
 * named cannot be opened. */

/* A file, a directory tree in name order, or "-" for standard input. */
bool logs_read_path(const char *path, const struct read_options *options, struct sink *sink,
                    struct error *err) MUST_CHECK;

/* One file of a watched tree, from a resume point (zero: its start). A JSON Lines file's last line
 * waits, unread and unrejected, until it is whole. */
bool logs_read_growing(const char *path, struct resume_point from,
                       const struct read_options *options, struct sink *sink,
                       struct error *err) MUST_CHECK;

/* An upload. It never touches the file system, whatever its name or content says. */
bool logs_read_buffer(const char *name, const void *data, size_t size,
                      const struct read_options *options, struct sink *sink,
                      struct error *err) MUST_CHECK;
/* The same from an open file, which it borrows. */
bool logs_read_descriptor(const char *name, int fd, const struct read_options *options,
                          struct sink *sink, struct error *err) MUST_CHECK;
#endif
