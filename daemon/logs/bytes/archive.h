/* A zip archive, read through its directory, with stored, deflate and zstd members. It belongs to
 * one thread, and outlives its members' streams. */
#ifndef LOGS_BYTES_ARCHIVE_H
#define LOGS_BYTES_ARCHIVE_H
#include "daemon/logs/bytes/input.h"

struct archive;

/* Borrows the input. most_expanded, unless 0, bounds all members together. */
struct archive *archive_open(struct input *input, uint64_t most_expanded, struct error *err);
void archive_free(struct archive *archive);

/* Members are in the directory's order, and a name can occur more than once. */
size_t archive_count(const struct archive *archive);
const char *archive_name(const struct archive *archive, size_t index);

/* Checks the member's size and CRC as it ends. The caller frees the stream. */
struct stream *archive_open_member(struct archive *archive, size_t index, struct error *err);
#endif
