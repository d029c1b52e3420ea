/* The tasks of `relix run`, from JSON Lines, a JSON array or a table. */
#ifndef RUNNER_RUN_TASKS_H
#define RUNNER_RUN_TASKS_H
#include <glib.h>
#include <stdint.h>

#include "daemon/base/error.h"
#include "daemon/base/json.h"

struct task {
    char *name, *prompt;
    char *target, *group;   /* NULL when absent */
    json_t *tags;           /* NULL when absent */
    GPtrArray *paraphrases; /* texts, which may be none */
    char *whole;            /* all its fields as a JSON object, those unknown to relix too */
    uint64_t line;
};

/* An array of struct task that owns them. One bad task fails the whole file, with its line. */
GPtrArray *tasks_read(const char *path, struct error *err);
#endif
