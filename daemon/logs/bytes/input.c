#include "daemon/logs/bytes/input.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "daemon/base/files.h"

struct input {
    const char *data; /* NULL when it comes from fd */
    uint64_t size;    /* of a pipe: how much has been set aside */
    int fd, aside;
    bool is_pipe, last_pass, has_failed;
    enum compression compression;
    XXH3_state_t *digest;
    uint64_t digested;
};

struct input_stream {
    struct stream stream;
    struct input *input;
    uint64_t offset;
};

static struct input *input_new(struct input fields)
{
    struct input *input = g_memdup2(&fields, sizeof fields);
    input->aside = -1;
    input->digest = XXH3_createState();
    XXH3_128bits_reset(input->digest);
    return input;
}

struct input *input_from_fd(int fd)
{
    struct stat status;
    bool is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && !lseek(fd, 0, SEEK_CUR);
    return input_new(
        (struct input){.fd = fd, .is_pipe = !is_file, .size = is_file ? status.st_size : 0});
}

struct input *input_from_memory(const void *data, size_t size)
{
    return input_new((struct input){.data = size ? data : "", .size = size});
}

void input_free(struct input *input)
{
    if (input->aside >= 0)
        close(input->aside);
    XXH3_freeState(input->digest);
    g_free(input);
}

/* Adds to *got until it is size. A negative offset reads from where fd stands. */
static bool read_fully(int fd, int64_t offset, char *buffer, size_t size, size_t *got,
                       struct error *err)
{
    while (*got < size) {
        ssize_t count = offset < 0 ? read(fd, buffer + *got, size - *got)
                                   : pread(fd, buffer + *got, size - *got, offset + *got);
        if (count == 0)
            break;
        if (count > 0)
            *got += count;
        else if (errno != EINTR)
            return error_errno(err, "cannot read");
    }
    return true;
}

static bool set_aside(struct input *input, const char *bytes, size_t size, struct error *err)
{
    if (input->aside < 0)
        input->aside = files_open_temporary(err);
    if (input->aside < 0 || !files_write_temporary(input->aside, input->size, bytes, size, err))
        return false;
    input->size += size;
    return true;
}

static bool read_pipe(struct input *input, uint64_t offset, char *buffer, size_t size, size_t *got,
                      struct error *err)
{
    if (offset < input->size && !read_fully(input->aside, offset, buffer, size, got, err))
        return false;
    size_t replayed = *got;
    if (!read_fully(input->fd, -1, buffer, size, got, err))
        return false;
    return input->last_pass || set_aside(input, buffer + replayed, *got - replayed, err);
}

bool input_read_at(struct input *input, uint64_t offset, char *buffer, size_t size, size_t *got,
                   struct error *err)
{
    *got = 0;
    if (input->is_pipe)
        return read_pipe(input, offset, buffer, size, got, err);
    /* What is appended while we read is left for next time, so that the end stays put. */
    size = offset < input->size ? MIN(size, input->size - offset) : 0;
    if (!input->data) {
        bool read = read_fully(input->fd, offset, buffer, size, got, err);
        input->has_failed |= !read;
        return read;
    }
    if (size)
        memcpy(buffer, input->data + offset, size);
    *got = size;
    return true;
}

static bool input_stream_read(struct stream *stream, char *buffer, size_t size, size_t *got,
                              struct error *err)
{
    struct input_stream *self = (struct input_stream *)stream;
    bool done = input_read_at(self->input, self->offset, buffer, size, got, err);

    XXH3_128bits_update(self->input->digest, buffer, *got);
    self->input->digested += *got;
    self->offset += *got;
    return done;
}

static void input_stream_free(struct stream *stream)
{
    g_free(stream);
}

struct stream *input_open(struct input *input, uint64_t offset, uint64_t most_expanded)
{
    char magic[4];
    size_t size;
    struct error repeated_by_the_first_read;
    if (!input->last_pass &&
        input_read_at(input, 0, magic, sizeof magic, &size, &repeated_by_the_first_read))
        input->compression = compression_of(magic, size);

    struct input_stream *self = g_new(struct input_stream, 1);
    *self = (struct input_stream){{input_stream_read, input_stream_free}, input, offset};
    XXH3_128bits_reset(input->digest);
    input->digested = 0;
    return stream_expand(&self->stream, input->compression, most_expanded);
}

void input_last_pass(struct input *input)
{
    input->last_pass = true;
}

bool input_is_plain(const struct input *input, uint64_t *size)
{
    *size = input->size;
    return !input->is_pipe && input->compression == COMPRESSION_NONE;
}

bool input_has_failed(const struct input *input)
{
    return input->has_failed;
}

uint64_t input_digest(const struct input *input, char digest[INPUT_DIGEST_SIZE])
{
    XXH128_hash_t hash = XXH3_128bits_digest(input->digest);
    g_snprintf(digest, INPUT_DIGEST_SIZE, "xxh128:%016" PRIx64 "%016" PRIx64, hash.high64,
               hash.low64);
    return input->digested;
}
