/* Bytes that are read in order: from an input, through a decompressor, or out of an archive.
 * A stream belongs to one thread. */
#ifndef LOGS_BYTES_STREAM_H
#define LOGS_BYTES_STREAM_H
#include <stddef.h>
#include <stdint.h>

#include "daemon/base/error.h"

/* A place between two lines of a plain JSON Lines file, where reading can go on later. */
struct resume_point {
    uint64_t offset, line;
};

struct stream {
    /* Gives size bytes, or fewer at the end. On failure *got still counts the good bytes. */
    bool (*read)(struct stream *stream, char *buffer, size_t size, size_t *got, struct error *err);
    void (*free)(struct stream *stream);
    bool cut_short;  /* the failure was that the data ended too early */
    bool over_limit; /* or that it expanded too far */
};

static inline void stream_free(struct stream *stream)
{
    if (stream)
        stream->free(stream);
}

enum compression { COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD };

enum compression compression_of(const char *head, size_t size);

/* What compressed expands to. Takes it over. It fails with ERR_LIMIT on a bomb, or past
 * most_bytes unless that is 0. */
struct stream *stream_expand(struct stream *compressed, enum compression compression,
                             uint64_t most_bytes);

/* Fails with ERR_LIMIT when this much from so little is past a limit. */
bool expansion_check(uint64_t compressed, uint64_t expanded, uint64_t most_bytes,
                     struct error *err) MUST_CHECK;
#endif
