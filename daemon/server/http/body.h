/* A request's body as it arrives. All but a short one go to a temporary file, so that memory does
 * not grow with uploads, and a slow sender holds up no worker. One thread has it at a time. */
#ifndef SERVER_HTTP_BODY_H
#define SERVER_HTTP_BODY_H
#include "daemon/logs/read.h"

enum { BODY_MEMORY_BYTES = 64 * 1024 };

/* All zero is an empty one. */
struct body {
    size_t size;
    char *memory;
    bool in_file;
    int file;
};

bool body_append(struct body *body, const char *bytes, size_t size, struct error *err) MUST_CHECK;
/* Lets go of the bytes, and keeps the size. */
void body_discard(struct body *body);

/* Reads it as a log with this name. */
bool body_read(const struct body *body, const char *name, const struct read_options *options,
               struct sink *sink, struct error *err) MUST_CHECK;
#endif
