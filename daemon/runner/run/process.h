/* Runs a command in a process group of its own, while an event loop goes on serving its proxy. */
#ifndef RUNNER_RUN_PROCESS_H
#define RUNNER_RUN_PROCESS_H
#include <event2/event.h>
#include <glib.h>

#include "daemon/base/error.h"

enum { PROCESS_MAX_OUTPUT_MIB = 16 };

struct process_request {
    char *const *command, *const *environment;
    const char *directory;
    const char *input;
    double timeout;
    int stop; /* a descriptor that becomes readable when the command is to be given up */
};

enum process_end { PROCESS_EXITED, PROCESS_TIMED_OUT, PROCESS_FLOODED, PROCESS_STOPPED };

struct process_result {
    enum process_end end;
    int wait_status;
    double seconds;
    char *output; /* valid UTF-8 */
    char *errors; /* the end of its standard error, likewise */
};

/* Returns once the command has ended, and kills what is left of its group. It fails only when the
 * command cannot be started. */
bool process_run(struct event_base *base, const struct process_request *request,
                 struct process_result *result, struct error *err) MUST_CHECK;
void process_result_clear(struct process_result *result);

/* The exit status, or -1 if it did not exit by itself. */
int process_exit_status(const struct process_result *result);

/* "exit status 1: the last line of its standard error". The caller frees it. */
char *process_describe_end(const struct process_result *result);
#endif
