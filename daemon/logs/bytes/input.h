/* The raw bytes of one source, which can be read more than once: to recognise it, then in earnest.
 * An input belongs to one thread, and outlives its streams. */
#ifndef LOGS_BYTES_INPUT_H
#define LOGS_BYTES_INPUT_H
#include "daemon/logs/bytes/stream.h"

struct input;

/* Borrows fd. What is read from a pipe is set aside in a nameless temporary file until
 * input_last_pass. */
struct input *input_from_fd(int fd);
/* Borrows data. */
struct input *input_from_memory(const void *data, size_t size);
void input_free(struct input *input);

/* The decompressed bytes. An offset other than 0 needs plain bytes that are not from a pipe. */
struct stream *input_open(struct input *input, uint64_t offset, uint64_t most_expanded);

/* Says that the next stream opened is the last. */
void input_last_pass(struct input *input);

/* Whether it is an uncompressed file or buffer, with its size. Known once a stream was opened. */
bool input_is_plain(const struct input *input, uint64_t *size);

/* Reads at any offset of a plain input, leaving the digest alone. */
bool input_read_at(struct input *input, uint64_t offset, char *buffer, size_t size, size_t *got,
                   struct error *err) MUST_CHECK;

/* Whether the system failed to give some bytes of a file. */
bool input_has_failed(const struct input *input);

enum { INPUT_DIGEST_SIZE = 48 };

/* Writes "xxh128:<hex>" for the bytes that the latest stream took, and returns their count. */
uint64_t input_digest(const struct input *input, char digest[INPUT_DIGEST_SIZE]);
#endif
