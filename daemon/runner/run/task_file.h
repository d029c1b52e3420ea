/* The records of a tasks file. The readers of logs cut long text and mend numbers, whereas a task
 * must reach its agent exactly as it was written. */
#ifndef RUNNER_RUN_TASK_FILE_H
#define RUNNER_RUN_TASK_FILE_H
#include <stdint.h>

#include "daemon/base/error.h"
#include "daemon/base/json.h"

/* The record is one of exact_json.h, with a task's own fields named in lower case. */
typedef bool task_handler(void *context, json_t *record, uint64_t line, struct error *err);

/* "-" is standard input. An error names the file and the line. */
bool task_file_read(const char *path, task_handler *handle, void *context,
                    struct error *err) MUST_CHECK;
#endif
