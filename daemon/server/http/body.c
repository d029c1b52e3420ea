#include "daemon/server/http/body.h"

#include <string.h>
#include <unistd.h>

#include "daemon/base/files.h"

static bool move_to_file(struct body *body, struct error *err)
{
    g_autofree char *start = g_steal_pointer(&body->memory);

    body->file = files_open_temporary(err);
    body->in_file = body->file >= 0;
    return body->in_file && files_write_temporary(body->file, 0, start, body->size, err);
}

bool body_append(struct body *body, const char *bytes, size_t size, struct error *err)
{
    if (body->size + size <= BODY_MEMORY_BYTES) {
        body->memory = g_realloc(body->memory, body->size + size);
        memcpy(body->memory + body->size, bytes, size);
    } else if ((!body->in_file && !move_to_file(body, err)) ||
               !files_write_temporary(body->file, body->size, bytes, size, err)) {
        return false;
    }
    body->size += size;
    return true;
}

void body_discard(struct body *body)
{
    g_free(body->memory);
    if (body->in_file)
        close(body->file);
    *body = (struct body){body->size};
}

bool body_read(const struct body *body, const char *name, const struct read_options *options,
               struct sink *sink, struct error *err)
{
    return body->in_file ? logs_read_descriptor(name, body->file, options, sink, err)
                         : logs_read_buffer(name, body->memory, body->size, options, sink, err);
}
