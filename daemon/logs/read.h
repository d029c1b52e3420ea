/* Logs in, runs out. Readers keep no shared state, so any number may run at once. */
#ifndef LOGS_READ_H
#define LOGS_READ_H
#include "daemon/logs/options.h"
#include "daemon/logs/reading/format.h"
#include "daemon/logs/reading/sink.h"

/* Bad content goes to sink.reject. These fail only when the sink does, or when the path that was
 * named cannot be opened. */

/* A file, a directory tree in name order, or "-" for standard input. */
bool logs_read_path(const char *path, const struct read_options *options, struct sink *sink,
                    struct error *err) MUST_CHECK;

/* Adds to the inventory what logs_read_path would list there, and reads nothing. */
void logs_list_path(const char *path, struct inventory *inventory);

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

/* What became of a log of this format whose source had a deleted_reason. */
enum log_presence logs_locate(const char *format, const char *path);
#endif
