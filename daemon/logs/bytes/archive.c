#include "daemon/logs/bytes/archive.h"

#include <glib.h>
#include <zip.h>
#include <zlib.h>

#include "daemon/logs/limits.h"

enum { COPY_SIZE = 1 << 16, METHOD_ZSTD = 93 };

struct archive {
    zip_t *zip;
    GByteArray *copy; /* of an input that cannot be read at any offset */
    struct input *input;
    uint64_t size, offset;
    zip_error_t error;
    uint64_t expanded, most_expanded;
};

/* What libzip gives: a member's content or, for zstd, which it lacks, the compressed bytes. */
struct zip_stream {
    struct stream stream;
    zip_file_t *file;
};

struct member {
    struct stream stream;
    struct stream *content;
    struct archive *archive;
    zip_stat_t stated;
    uint64_t size;
    uLong crc;
};

static zip_int64_t read_for_libzip(struct archive *archive, void *data, size_t size)
{
    struct error err;
    size_t got;
    if (!input_read_at(archive->input, archive->offset, data, size, &got, &err)) {
        zip_error_set(&archive->error, ZIP_ER_READ, 0);
        return -1;
    }
    archive->offset += got;
    return got;
}

static zip_int64_t serve_libzip(void *state, void *data, zip_uint64_t size,
                                zip_source_cmd_t command)
{
    struct archive *archive = state;
    zip_int64_t offset;

    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ:
        return read_for_libzip(archive, data, size);
    case ZIP_SOURCE_SEEK:
        offset = zip_source_seek_compute_offset(archive->offset, archive->size, data, size,
                                                &archive->error);
        archive->offset = MAX(offset, 0);
        return MIN(offset, 0);
    case ZIP_SOURCE_TELL:
        return archive->offset;
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = archive->size};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&archive->error, data, size);
    default:
        return 0;
    }
}

/* Reads it all once: for its digest, and into copy when there is one. */
static bool read_through(struct input *input, uint64_t most_expanded, GByteArray *copy,
                         struct error *err)
{
    struct stream *stream = input_open(input, 0, most_expanded);
    g_autofree char *buffer = g_malloc(COPY_SIZE);
    size_t got = COPY_SIZE;
    bool read = true;

    while (read && got == COPY_SIZE) {
        read = stream->read(stream, buffer, COPY_SIZE, &got, err);
        if (read && copy &&
            g_byte_array_append(copy, (guint8 *)buffer, got)->len > LIMIT_UNSEEKABLE_ZIP)
            read = error_set(err, ERR_LIMIT,
                             "a zip archive over %d MiB must be a plain file, not piped or "
                             "compressed again",
                             LIMIT_UNSEEKABLE_ZIP / MIB);
    }
    stream_free(stream);
    return read;
}

static bool open_directory(struct archive *archive, struct error *err)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_function_create(serve_libzip, archive, &error);

    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!archive->zip) {
        error_set(err, ERR_INPUT, "the zip archive is cut short or damaged: %s",
                  zip_error_strerror(&error));
        zip_source_free(source);
    }
    zip_error_fini(&error);
    return archive->zip;
}

struct archive *archive_open(struct input *input, uint64_t most_expanded, struct error *err)
{
    struct archive *archive = g_new0(struct archive, 1);
    archive->most_expanded = most_expanded;
    if (!input_is_plain(input, &archive->size))
        archive->copy = g_byte_array_new();

    bool read = read_through(input, most_expanded, archive->copy, err);
    if (archive->copy)
        archive->size = archive->copy->len;
    archive->input = archive->copy ? input_from_memory(archive->copy->data, archive->size) : input;
    if (read && open_directory(archive, err))
        return archive;
    archive_free(archive);
    return NULL;
}

void archive_free(struct archive *archive)
{
    if (archive->zip)
        zip_discard(archive->zip);
    if (archive->copy) {
        input_free(archive->input);
        g_byte_array_unref(archive->copy);
    }
    g_free(archive);
}

size_t archive_count(const struct archive *archive)
{
    return zip_get_num_entries(archive->zip, 0);
}

const char *archive_name(const struct archive *archive, size_t index)
{
    const char *name = zip_get_name(archive->zip, index, 0);
    return name ? name : "";
}

static bool zip_stream_read(struct stream *stream, char *buffer, size_t size, size_t *got,
                            struct error *err)
{
    zip_file_t *file = ((struct zip_stream *)stream)->file;

    for (*got = 0; *got < size;) {
        zip_int64_t count = zip_fread(file, buffer + *got, size - *got);
        if (count < 0)
            return error_set(err, ERR_INPUT, "damaged zip member: %s", zip_file_strerror(file));
        if (count == 0)
            break;
        *got += count;
    }
    return true;
}

static void zip_stream_free(struct stream *stream)
{
    zip_fclose(((struct zip_stream *)stream)->file);
    g_free(stream);
}

static bool member_read(struct stream *stream, char *buffer, size_t size, size_t *got,
                        struct error *err)
{
    struct member *self = (struct member *)stream;
    struct archive *archive = self->archive;
    size_t count = 0;

    *got = 0; /* the last bytes of a damaged member are withheld, so that its record fails */
    if (!self->content->read(self->content, buffer, size, &count, err)) {
        stream->over_limit = self->content->over_limit;
        return false;
    }
    self->size += count;
    self->crc = crc32_z(self->crc, (Bytef *)buffer, count);
    archive->expanded += count;
    if (count < size && (self->size != self->stated.size || self->crc != self->stated.crc))
        return error_set(err, ERR_INPUT, "damaged zip member: wrong size or CRC");
    *got = count;
    stream->over_limit =
        !expansion_check(archive->size, archive->expanded, archive->most_expanded, err);
    return !stream->over_limit;
}

static void member_free(struct stream *stream)
{
    stream_free(((struct member *)stream)->content);
    g_free(stream);
}

struct stream *archive_open_member(struct archive *archive, size_t index, struct error *err)
{
    zip_stat_t stated;
    bool known = zip_stat_index(archive->zip, index, 0, &stated) == 0;
    bool is_zstd = known && stated.comp_method == METHOD_ZSTD;
    zip_file_t *file =
        known ? zip_fopen_index(archive->zip, index, is_zstd ? ZIP_FL_COMPRESSED : 0) : NULL;
    if (!file) {
        error_set(err, ERR_INPUT, "cannot read a zip member: %s", zip_strerror(archive->zip));
        return NULL;
    }
    struct zip_stream *raw = g_new(struct zip_stream, 1);
    *raw = (struct zip_stream){{zip_stream_read, zip_stream_free}, file};

    struct member *member = g_new(struct member, 1);
    *member = (struct member){
        .stream = {member_read, member_free},
        .content = stream_expand(&raw->stream, is_zstd ? COMPRESSION_ZSTD : COMPRESSION_NONE, 0),
        .archive = archive,
        .stated = stated,
    };
    return &member->stream;
}
