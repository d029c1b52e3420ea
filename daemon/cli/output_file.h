/* A file that a command was asked to write. A plain file is written aside and renamed at the end,
 * so that a failure spares the one that was there. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H
#include <stdio.h>
#include <sys/types.h>

#include "daemon/base/error.h"

struct output {
    FILE *stream;
    const char *path;
    char *unfinished;
};

bool output_is_stdout(const char *path);

/* Borrows the path; NULL and "-" name standard output. On success, output_close() must follow. */
bool output_open(struct output *output, const char *path, mode_t mode,
                 struct error *err) MUST_CHECK;

/* Whoever writes checks each write. Keeps the file if the work succeeded, else drops it and leaves
 * err alone. True once it is kept. */
bool output_close(struct output *output, bool succeeded, struct error *err) MUST_CHECK;
#endif
