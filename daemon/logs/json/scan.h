/* The streaming filter in front of jansson. It yields one record at a time, builds only the parts
 * that a shape names, and mends what Python writes: NaN and the infinities become null, \u0000 and
 * lone surrogates U+FFFD, and integers past 64 bits their digits as text. A string is kept up to
 * 32 KiB, and past that ends in a digest of the whole. A scanner belongs to one thread. */
#ifndef LOGS_JSON_SCAN_H
#define LOGS_JSON_SCAN_H
#include <jansson.h>

#include "daemon/logs/bytes/stream.h"
#include "daemon/logs/json/shape.h"

/* Values are lent until the next one comes, which reuses their memory; json_incref keeps one. */
struct record {
    json_t *value;
    uint64_t line;
    /* Only for what comes from an `each` path: */
    const char *list;       /* the last key of that path; NULL for a top-level value */
    const char *key;        /* the member's name; NULL for an element */
    const json_t *document; /* the top-level object, as far as it has been read */
};

enum scan_step {
    SCAN_RECORD,
    SCAN_END,
    SCAN_SKIPPED, /* one record was bad; the scanner has moved past it */
    SCAN_CUT,     /* the bytes ended inside a record */
    SCAN_BROKEN,  /* nothing more can be read */
    SCAN_STOPPED, /* by the each function */
};

struct scan_settings {
    const struct shape *shape;
    struct resume_point from; /* where the stream stands in its file */
    uint64_t most_bytes;      /* act as if the stream ended near here; 0 to read it all */
    bool lines;               /* go on after a broken top-level value, as JSON Lines allows */
    bool whole_lines_only;    /* a broken last line with no newline is SCAN_CUT */
    /* Takes the records of `each` paths. With a flaw, the record has no value. */
    bool (*each)(void *context, const struct record *record, const struct error *flaw);
    void *context;
};

struct scanner;

/* Borrows the stream and the shape. */
struct scanner *scanner_new(struct stream *stream, const struct scan_settings *settings);
void scanner_free(struct scanner *scanner);

/* The next top-level value, or element of a top-level array. When it is bad, err says why without
 * quoting it, and the record holds what came before the fault, if anything. */
enum scan_step scanner_next(struct scanner *scanner, struct record *record, struct error *err);

/* Where the latest record, or the end, was met. False once a top-level array was seen. */
bool scanner_resume_point(const struct scanner *scanner, struct resume_point *resume_point);

/* Whether a value that was kept had to be mended. */
bool scanner_mended(const struct scanner *scanner);

/* Whether a copy was left out, because a record's copies took too much memory. */
bool scanner_dropped_copy(const struct scanner *scanner);
#endif
