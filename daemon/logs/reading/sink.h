/* Where a reading delivers its runs, rejects and notices. */
#ifndef LOGS_READING_SINK_H
#define LOGS_READING_SINK_H
#include "daemon/base/json.h"
#include "daemon/logs/bytes/input.h"
#include "daemon/logs/reading/inventory.h"
#include "metrics/run.h"

/* One file, upload or stream. All but name are final only at sink.end. */
struct source {
    const char *name;   /* an absolute path, or what the caller named a buffer; valid UTF-8 */
    const char *format; /* NULL when none was recognised */
    char digest[INPUT_DIGEST_SIZE]; /* of the bytes read, before decompression */
    uint64_t bytes;
    bool companion;             /* a harness's file that holds no runs, skipped on purpose */
    bool cut_short;             /* it ended in mid-document, as a file being written does */
    struct resume_point resume; /* zero unless the format can be read on from here */
    /* Set if the harness deletes this log when it tries an ungraded run again: the reason for which
     * the run is then excluded. See logs_locate. */
    const char *deleted_reason;
};

/* A record, or a whole source (line 0), that gave no run. It never holds raw transcript. */
struct reject {
    uint64_t line;
    const char *field;   /* NULL when no one field is at fault */
    const char *message; /* complete without field: "confidence: 90 is not between 0 and 1" */
    bool over_limit;
};

/* Some spans of OpenTelemetry traces, whose other spans may be in other sources. */
struct span_group {
    /* {trace id: {span id: span}}. Of a span, a sink knows only "messages", a part of a
     * transcript, and the "message_count", "start" and "end" that choose among those. */
    json_t *traces;
    /* Hands over the trace's run, if it has one yet. False says that its spans are of no use. */
    bool (*read_trace)(const char *id, json_t *spans, void *context);
    void *context;
};

/* Receives what is read: begin, then runs, rejects and notices, then end, one source at a time.
 * The calls for a directory come from several threads, but never two at once. Arguments live for
 * the call alone. Returning false stops the reading. */
struct sink {
    bool (*begin)(struct sink *sink, const struct source *source, struct error *err);
    /* line: where the record starts; in an archive, the member's number */
    bool (*run)(struct sink *sink, const struct run *run, uint64_t line, struct error *err);
    bool (*reject)(struct sink *sink, const struct reject *reject, struct error *err);
    /* Something the user should know. Equal texts are shown once, so leave the place out.
     * Those that sum up several sources come after the last end. */
    void (*notice)(struct sink *sink, const char *text);
    bool (*end)(struct sink *sink, const struct source *source, struct error *err);
    /* Optional. The reading adds the files that it rests on. */
    struct inventory *inventory;
    /* Optional. Returns once the sources before this one have ended. */
    void (*await_earlier)(struct sink *sink);
    /* Called in place of run under read_options.kind, with the struct of that kind. */
    bool (*record)(struct sink *sink, const void *record, uint64_t line, struct error *err);
    /* Optional. Adds the spans that came earlier to each trace, calls read_trace for each, and
     * keeps the new spans. */
    bool (*spans)(struct sink *sink, const struct span_group *group, struct error *err);
};
#endif
