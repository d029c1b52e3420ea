/* Replaces a site's files in place, without touching any that relix did not write.
 *
 * All that can fail for want of space happens in DIRECTORY/.relix, before the first visible change.
 * Files then move in by rename: the new ones, which nothing links to yet, then the replacements in
 * the order given; the stale ones go last. That switch holds an exclusive flock on .relix/switch,
 * so a reader that holds a shared one sees one site whole. The directory itself never moves.
 *
 * Files come in parts, so that a part whose version is unchanged need not be made again. */
#ifndef PUBLISH_FILES_WRITER_H
#define PUBLISH_FILES_WRITER_H
#include <stdint.h>

#include "daemon/publish/files/manifest.h"

struct writer;

/* Creates the directory if need be, and waits for any other writer of it. `read_at` is when the
 * site's data was read, in microseconds since 1970. */
struct writer *writer_open(const char *directory, int64_t read_at, struct error *err);
/* Drops whatever was not committed. */
void writer_close(struct writer *writer);

/* True when another writer has meanwhile published data that was read later. */
bool writer_is_overtaken(const struct writer *writer);

/* Records a daemon's settings. A command's are returned with the gaps filled from those recorded,
 * which last as long as the writer. */
struct site_settings writer_take_settings(struct writer *writer, struct site_settings settings);

/* Keeps the part if it stands complete at this version, and says whether it does. */
bool writer_keep_part(struct writer *writer, const char *name, const char *version);
/* Starts a part. With a NULL version it is never kept. */
void writer_begin_part(struct writer *writer, const char *name, const char *version);

/* Adds a file to the part last begun. Any number of threads may call it at once. */
bool writer_add(struct writer *writer, const char *path, const char *text, size_t size,
                struct error *err) MUST_CHECK;

bool writer_commit(struct writer *writer, struct error *err) MUST_CHECK;
/* The stale files that it removed although someone had changed them; ended by NULL. */
const char *const *writer_removed_edits(const struct writer *writer);
#endif
