/* What the reader of a format may call. It turns its harness's records into run records
 * (relix-runs(5)). reading_emit applies the options to each, validates it, derives the agent's name
 * and redacts secrets.
 *
 * Every function here that returns bool says whether to go on. On false, just clean up and return:
 * the cause has been dealt with. */
#ifndef LOGS_READING_READING_H
#define LOGS_READING_READING_H
#include "daemon/logs/bytes/archive.h"
#include "daemon/logs/json/scan.h"
#include "daemon/logs/reading/format.h"
#include "daemon/logs/reading/memory.h"
#include "daemon/logs/record/field_paths.h"

/* One source being read. Formats use the first three members. */
struct reading {
    const struct read_options *options;
    const char
        *path; /* as in struct source_start: when it is NULL, stay away from the file system */
    const struct source_start *start; /* its record is the one that was recognised, if any */

    const struct format *format;
    struct source source;
    struct input *input;
    struct resume_point from;
    bool growing;
    struct sink *sink;
    struct error *sink_error;
    bool sink_failed, stopped;
    uint64_t rejects_in_a_row;
    struct validator *validator;
    struct reading_memory *memory;
    struct origin origin; /* of the record in hand; a format may set its document and key */
    bool has_records, has_selected, has_rejects, noticed_question;
    struct totals totals; /* of the runs since the last comparison */
};

/* Has the format read the source, and gives the notices that sum it up. */
void reading_run(struct reading *reading);

/* A shape of these lines, under a path that leads to one run's record ("" or "samples[]"). It also
 * keeps what --field asks for there. Add any other lines with shape_add; the caller frees it. */
struct shape *reading_shape(const struct reading *reading, const char *under,
                            const char *const *lines);

/* Under --transcripts, adds lines for copies (see shape.h). Call it after all other lines. */
void reading_shape_transcript(const struct reading *reading, struct shape *shape, const char *under,
                              const char *const *lines);

typedef bool record_handler(struct reading *reading, const struct record *record, void *context);

struct scan_plan {
    const struct shape *shape;
    /* Gets each top-level object, after any records of its `each` paths (those have ->list). */
    record_handler *handle;
    void *context;
    /* Optional, NULL-ended: records of `each` paths wait until the document has all these members,
     * or has ended, so that a header may come after them. */
    const char *const *header;
};

/* Scans the source. Broken JSON is rejected here. */
bool reading_scan(struct reading *reading, const struct scan_plan *plan);

/* Scans the rows of a Parquet source, whose numbers stand for lines. */
bool reading_scan_parquet(struct reading *reading, const struct scan_plan *plan);

/* Opens the source as a zip archive, or rejects it and returns NULL. */
struct archive *reading_archive(struct reading *reading);

/* Scans one member, whose number stands for the line. Goes on after rejecting a damaged one. */
bool reading_scan_member(struct reading *reading, struct archive *archive, size_t index,
                         const struct scan_plan *plan);

/* The source's decompressed bytes, for a format that is not JSON. The caller frees the stream. */
struct stream *reading_open(struct reading *reading);

/* The first object in a regular file beside the source (or in its .gz or .zst), given relative to
 * the source's directory. The caller releases it. NULL with ERR_NONE when there is no such file,
 * or the source has no path. The shape must not use `each`. */
json_t *reading_sibling(struct reading *reading, const char *relative_path,
                        const struct shape *shape, struct error *err);

/* The same, but an array of all the file's top-level objects. */
json_t *reading_sibling_lines(struct reading *reading, const char *relative_path,
                              const struct shape *shape, struct error *err);

/* The same, but the file's text as valid UTF-8. Of a long file it keeps the two ends,
 * LIMIT_SIBLING_TEXT bytes in all. The caller frees it. */
char *reading_sibling_text(struct reading *reading, const char *relative_path, struct error *err);

/* The value first remembered under key by any source of this walk: value itself, if it is new. With
 * NULL for value it only looks. */
const char *reading_remember(struct reading *reading, const char *key, const char *value);

/* Warns if the runs emitted since the last comparison do not give what their log states. For a
 * headline that is by task, call totals_keep_tasks before the first run. */
void reading_compare(struct reading *reading, struct headline headline);

/* The same for a job with a file for each run, once the walk has ended. The first source of each
 * directory reads the job's headline. */
void reading_compare_job(struct reading *reading, const char *directory,
                         struct headline (*read_headline)(struct reading *reading));

/* Checks a run record and passes it on, or rejects it. Borrows both values. origin is what --field
 * paths refer to: the harness's own record. Give the agent no name to have one derived.
 *
 * A harness's reader may add three members that the run record lacks:
 *   question               a digest of the task's input; a task with two of them draws a warning
 *   former                 the task, id, trial, batch, benchmark or finished_at that format 1 of
 * the store gave this run, where that differs, with null for none agent.former_settings  likewise
 */
bool reading_emit(struct reading *reading, json_t *run, const json_t *origin, uint64_t line);

/* For a log that names its checks, where no path leads to one. If --violation names the check, the
 * run is judged, and a failure is a violation. */
void reading_note_check(struct reading *reading, json_t *run, const char *name, bool passed);

/* Rejects one record. The message must not quote a transcript. */
bool reading_reject(struct reading *reading, uint64_t line, const char *field,
                    const struct error *cause);

/* Rejects the source, or the rest of it. Returns false. */
bool reading_refuse(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);

void reading_notice(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);

/* Says so if the scanner met a transcript that was too large. */
void reading_notice_dropped(struct reading *reading, const struct scanner *scanner);
#endif
