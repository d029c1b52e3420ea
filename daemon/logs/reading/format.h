/* What a log format provides. Each file in formats/ defines one, and formats/table.c lists them. */
#ifndef LOGS_READING_FORMAT_H
#define LOGS_READING_FORMAT_H
#include "daemon/base/json.h"

enum { SOURCE_START_SIZE = 1 << 16 };

/* What is seen of a source before it is read. */
struct source_start {
    /* One of its first records (JSON values, or elements of a top-level array), in outline: five
     * levels, 40 members of inner objects, the first element of arrays, 200 bytes of strings. Of a
     * long record it may be only the start; if no format knows that, all are asked again with the
     * whole. NULL if not JSON. */
    const json_t *record;
    bool in_array;
    bool whole;       /* the record was read to its end */
    const char *head; /* the first bytes after decompression, followed by a NUL */
    size_t head_size;
    const char *path; /* absolute; NULL for an upload or standard input */
    const char *root; /* the directory being walked ("/" when watched); NULL for a single file */
    struct inventory *inventory; /* may be NULL */
};

struct reading;

enum log_presence {
    LOG_PRESENT,
    LOG_DELETED,       /* alone, as its harness does before it tries again */
    LOG_GONE_WITH_JOB, /* which is no retry */
};

/* For a harness that deletes the log of an ungraded run, and tries again under another id. */
struct deleted_attempts {
    const char *reason; /* for which such a run is excluded */
    enum log_presence (*locate)(const char *path);
};

struct format {
    const char *name;    /* for --format, and stored with each source */
    const char *summary; /* a few words */
    bool (*recognises)(const struct source_start *start);
    /* Optional: a file of this harness that holds no runs, or repeats them. Asked first. */
    bool (*is_companion)(const struct source_start *start);
    void (*read)(struct reading *reading);
    const struct deleted_attempts *deleted_attempts; /* optional */

    bool is_harness; /* the resource `actions` is derived; a missing name refuses the whole file */
    bool marks_tool_errors; /* failed actions are marked, so `tool_errors` is derived too */
    bool resumable; /* lines do not depend on earlier ones, so a growing file can be read on */
    /* Scripts read its logs with --field task=PATH, which must keep giving the same runs. */
    bool yields_to_fields;
    bool single_pass; /* the source is opened only once, so a pipe need not be set aside */
};
#endif
