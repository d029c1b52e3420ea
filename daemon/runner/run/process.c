#include "daemon/runner/run/process.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_OUTPUT_BYTES = PROCESS_MAX_OUTPUT_MIB << 20,
    KEPT_ERROR_BYTES = 2000,
    READ_BYTES = 1 << 16, /* all that a pipe holds */
    GRACE_SECONDS = 2,    /* between SIGTERM and SIGKILL, for a container to be stopped in */
};

struct process {
    struct event_base *base;
    GPid id;
    enum process_end end;
    GString *output, *errors;
    struct event *exited, *has_output, *has_errors, *stopped, *due;
};

static void end_early(struct process *process, enum process_end cause)
{
    if (process->end != PROCESS_EXITED)
        return;
    process->end = cause;
    kill(-process->id, SIGTERM);
    event_add(process->due, &(struct timeval){GRACE_SECONDS});
}

static void on_due(int fd, short what, void *context)
{
    struct process *process = context;
    (void)fd, (void)what;

    if (process->end != PROCESS_EXITED)
        kill(-process->id, SIGKILL);
    end_early(process, PROCESS_TIMED_OUT);
}

static void on_stop(int fd, short what, void *process)
{
    (void)fd, (void)what;
    end_early(process, PROCESS_STOPPED);
}

static void on_exit_of_leader(int fd, short what, void *context)
{
    (void)fd, (void)what;
    event_base_loopbreak(((struct process *)context)->base);
}

/* False when there is nothing more for now. */
static bool read_some(struct event *readable, GString *text)
{
    char bytes[READ_BYTES];
    ssize_t size = read(event_get_fd(readable), bytes, sizeof bytes);

    if (size == 0)
        event_del(readable);
    g_string_append_len(text, bytes, MAX(size, 0));
    return size > 0;
}

static void on_output(int fd, short what, void *context)
{
    struct process *process = context;
    (void)fd, (void)what;

    while (process->output->len <= MAX_OUTPUT_BYTES &&
           read_some(process->has_output, process->output))
        continue;
    if (process->output->len > MAX_OUTPUT_BYTES) {
        event_del(process->has_output);
        end_early(process, PROCESS_FLOODED);
    }
}

static void on_errors(int fd, short what, void *context)
{
    struct process *process = context;
    (void)fd, (void)what;

    read_some(process->has_errors, process->errors);
    if (process->errors->len > KEPT_ERROR_BYTES)
        g_string_erase(process->errors, 0, (gssize)process->errors->len - KEPT_ERROR_BYTES);
}

static void prepare_child(void *unused)
{
    sigset_t none;
    (void)unused;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static struct event *watch(struct process *process, int fd, event_callback_fn on_readable)
{
    struct event *event = event_new(process->base, fd, EV_READ | EV_PERSIST, on_readable, process);
    fcntl(fd, F_SETFL, O_NONBLOCK);
    event_add(event, NULL);
    return event;
}

static void unwatch(struct event *event)
{
    int fd = event_get_fd(event);
    event_free(event);
    close(fd);
}

/* The input is a file, so that a command may leave it unread. */
static bool spawn(const struct process_request *request, GPid *id, int *output, int *errors,
                  struct error *err)
{
    g_autoptr(GError) why = NULL;
    int input = memfd_create("input", MFD_CLOEXEC);
    ssize_t size = (ssize_t)strlen(request->input);

    bool started =
        (pwrite(input, request->input, (size_t)size, 0) == size ||
         error_errno(err, "cannot give a command its input")) &&
        (g_spawn_async_with_pipes_and_fds(
             request->directory, (const char *const *)request->command,
             (const char *const *)request->environment,
             G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES, prepare_child,
             NULL, input, -1, -1, NULL, NULL, 0, id, NULL, output, errors, &why) ||
         error_set(err, ERR_SYSTEM, "%s", why->message));
    close(input);
    return started;
}

static void await_exit(struct process *process, const struct process_request *request, int exited)
{
    double seconds, fraction = modf(request->timeout, &seconds);

    process->exited = watch(process, exited, on_exit_of_leader);
    process->stopped = event_new(process->base, request->stop, EV_READ, on_stop, process);
    process->due = evtimer_new(process->base, on_due, process);
    event_add(process->stopped, NULL);
    event_add(process->due, &(struct timeval){(time_t)seconds, lround(fraction * 999999)});
    event_base_dispatch(process->base);
    on_output(0, 0, process);
    on_errors(0, 0, process);
    unwatch(process->exited);
    event_free(process->stopped);
    event_free(process->due);
}

static char *finish_text(GString *bytes)
{
    char *text = g_utf8_make_valid(bytes->str, (gssize)bytes->len);
    g_string_free(bytes, TRUE);
    return text;
}

bool process_run(struct event_base *base, const struct process_request *request,
                 struct process_result *result, struct error *err)
{
    struct process process = {base};
    gint64 started = g_get_monotonic_time();
    int output = -1, errors = -1;

    if (!spawn(request, &process.id, &output, &errors, err))
        return false;
    process.output = g_string_new(NULL);
    process.errors = g_string_new(NULL);
    process.has_output = watch(&process, output, on_output);
    process.has_errors = watch(&process, errors, on_errors);

    int exited = pidfd_open(process.id, 0);
    bool watched = exited >= 0 || error_errno(err, "cannot watch a command");
    if (watched)
        await_exit(&process, request, exited);
    /* Until the leader is reaped, no other group can have its number. */
    kill(-process.id, SIGKILL);
    *result = (struct process_result){
        process.end, .seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC,
        finish_text(process.output), finish_text(process.errors)};
    waitpid(process.id, &result->wait_status, 0);
    unwatch(process.has_output);
    unwatch(process.has_errors);
    return watched;
}

void process_result_clear(struct process_result *result)
{
    g_free(result->output);
    g_free(result->errors);
}

int process_exit_status(const struct process_result *result)
{
    bool exited = result->end == PROCESS_EXITED && WIFEXITED(result->wait_status);
    return exited ? WEXITSTATUS(result->wait_status) : -1;
}

char *process_describe_end(const struct process_result *result)
{
    g_autofree char *errors = g_strchomp(g_strdup(result->errors));
    const char *last_line = strrchr(errors, '\n') ? strrchr(errors, '\n') + 1 : errors;
    bool exited = WIFEXITED(result->wait_status);

    if (result->end == PROCESS_TIMED_OUT)
        return g_strdup("timed out");
    if (result->end == PROCESS_FLOODED)
        return g_strdup_printf("printed over %d MiB", PROCESS_MAX_OUTPUT_MIB);
    return g_strdup_printf("%s %d%s%s", exited ? "exit status" : "killed by signal",
                           exited ? WEXITSTATUS(result->wait_status)
                                  : WTERMSIG(result->wait_status),
                           *last_line ? ": " : "", last_line);
}
