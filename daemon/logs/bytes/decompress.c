/* gzip and zstd, with any number of members or frames one after another. */
#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "daemon/logs/bytes/stream.h"
#include "daemon/logs/limits.h"

enum { GZIP_ONLY = 16 };

struct expander {
    struct stream stream;
    struct stream *compressed;
    ZSTD_DStream *zstd; /* NULL for gzip */
    z_stream gzip;
    ZSTD_inBuffer in;
    bool input_ended, mid_frame;
    uint64_t taken, given, most_bytes;
    char buffer[1 << 16];
};

enum compression compression_of(const char *head, size_t size)
{
    if (size < 4)
        return COMPRESSION_NONE;
    if (memcmp(head, "\x1f\x8b", 2) == 0)
        return COMPRESSION_GZIP;
    bool skippable_frame = (head[0] & 0xf0) == 0x50 && memcmp(head + 1, "\x2a\x4d\x18", 3) == 0;
    if (skippable_frame || memcmp(head, "\x28\xb5\x2f\xfd", 4) == 0)
        return COMPRESSION_ZSTD;
    return COMPRESSION_NONE;
}

bool expansion_check(uint64_t compressed, uint64_t expanded, uint64_t most_bytes, struct error *err)
{
    if (most_bytes && expanded > most_bytes)
        return error_set(err, ERR_LIMIT, "expands to more than the limit of %" PRIu64 " bytes",
                         most_bytes);
    if (expanded > LIMIT_EXPANSION_ALLOWANCE + compressed * LIMIT_EXPANSION_RATIO)
        return error_set(err, ERR_LIMIT,
                         "expands more than %d-fold, as a decompression bomb does; if it is a "
                         "real log, decompress it first",
                         LIMIT_EXPANSION_RATIO);
    return true;
}

static bool step_zstd(struct expander *self, ZSTD_outBuffer *out, struct error *err)
{
    size_t to_come = ZSTD_decompressStream(self->zstd, out, &self->in);
    if (ZSTD_isError(to_come))
        return error_set(err, ERR_INPUT, "damaged zstd data: %s", ZSTD_getErrorName(to_come));
    self->mid_frame = to_come != 0;
    return true;
}

static bool step_gzip(struct expander *self, ZSTD_outBuffer *out, struct error *err)
{
    z_stream *gzip = &self->gzip;
    gzip->next_in = (Bytef *)self->buffer + self->in.pos;
    gzip->avail_in = self->in.size - self->in.pos;
    gzip->next_out = (Bytef *)out->dst + out->pos;
    gzip->avail_out = out->size - out->pos;

    int status = inflate(gzip, Z_NO_FLUSH);
    self->in.pos = self->in.size - gzip->avail_in;
    out->pos = out->size - gzip->avail_out;
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        return error_set(err, ERR_INPUT, "damaged gzip data: %s",
                         gzip->msg ? gzip->msg : zError(status));
    self->mid_frame = status != Z_STREAM_END;
    if (!self->mid_frame)
        inflateReset(gzip);
    return true;
}

static bool take_more(struct expander *self, struct error *err)
{
    self->in = (ZSTD_inBuffer){.src = self->buffer};
    if (!self->compressed->read(self->compressed, self->buffer, sizeof self->buffer, &self->in.size,
                                err))
        return false;
    self->input_ended = self->in.size < sizeof self->buffer;
    self->taken += self->in.size;
    return true;
}

static bool fill(struct expander *self, ZSTD_outBuffer *out, struct error *err)
{
    while (out->pos < out->size) {
        if (self->in.pos == self->in.size && !self->input_ended && !take_more(self, err))
            return false;
        bool starved = self->in.pos == self->in.size;
        if (starved && !self->mid_frame)
            break;
        size_t before = out->pos;
        if (!(self->zstd ? step_zstd : step_gzip)(self, out, err))
            return false;
        if (starved && self->mid_frame && out->pos == before) {
            self->stream.cut_short = true;
            return error_set(err, ERR_INPUT, "the compressed data is cut short");
        }
    }
    return true;
}

static bool expander_read(struct stream *stream, char *buffer, size_t size, size_t *got,
                          struct error *err)
{
    struct expander *self = (struct expander *)stream;
    ZSTD_outBuffer out = {.dst = buffer, .size = size};
    bool filled = fill(self, &out, err);

    *got = out.pos;
    self->given += out.pos;
    stream->over_limit = !expansion_check(self->taken, self->given, self->most_bytes, err);
    return filled && !stream->over_limit;
}

static void expander_free(struct stream *stream)
{
    struct expander *self = (struct expander *)stream;
    if (self->zstd)
        ZSTD_freeDStream(self->zstd);
    else
        inflateEnd(&self->gzip);
    stream_free(self->compressed);
    g_free(self);
}

struct stream *stream_expand(struct stream *compressed, enum compression compression,
                             uint64_t most_bytes)
{
    if (compression == COMPRESSION_NONE)
        return compressed;

    struct expander *self = g_new0(struct expander, 1);
    self->stream = (struct stream){.read = expander_read, .free = expander_free};
    self->compressed = compressed;
    self->most_bytes = most_bytes;
    if (compression == COMPRESSION_ZSTD ? !(self->zstd = ZSTD_createDStream())
                                        : inflateInit2(&self->gzip, MAX_WBITS + GZIP_ONLY) != Z_OK)
        g_error("out of memory");
    return &self->stream;
}
