#include "daemon/server/shell_command.h"

#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10 * 1000, KEPT_OUTPUT = 500 };

static void prepare_child(void *context)
{
    (void)context;
    signal(SIGPIPE, SIG_DFL);
    setsid();
}

static bool spawn(const struct shell_command *command, int input, int output, GPid *child,
                  struct error *err)
{
    const char *argv[] = {"/bin/sh", "-c", command->text, NULL};
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GError) why = NULL;

    for (const char *const *pair = command->variables; *pair; pair += 2)
        environment = g_environ_setenv(environment, pair[0], pair[1], TRUE);
    return g_spawn_async_with_fds(NULL, (char **)argv, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                  prepare_child, NULL, child, input, output, output, &why) ||
           error_set(err, ERR_SYSTEM, "%s", why->message);
}

static bool await(const struct shell_command *command, GPid child, struct error *err)
{
    gint64 deadline = g_get_monotonic_time() + command->timeout;
    g_autoptr(GError) why = NULL;
    int status = 0;

    while (waitpid(child, &status, WNOHANG) == 0) {
        if (g_get_monotonic_time() > deadline) {
            kill(-child, SIGKILL);
            waitpid(child, NULL, 0);
            return error_set(err, ERR_LIMIT, "killed after %g s (%s)",
                             (double)command->timeout / G_USEC_PER_SEC, command->timeout_setting);
        }
        g_usleep(POLL_MICROSECONDS);
    }
    return g_spawn_check_wait_status(status, &why) ||
           error_set(err, ERR_SYSTEM, "%s", why->message);
}

static void add_end_of_output(int output, struct error *err)
{
    char text[KEPT_OUTPUT + 1] = "";
    off_t from = lseek(output, 0, SEEK_END) - KEPT_OUTPUT;
    if (pread(output, text, KEPT_OUTPUT, MAX(from, 0)) > 0)
        error_set(err, err->kind, "%s: %s", err->message, g_strstrip(text));
}

/* Unlike a pipe, it never makes either side wait. -1 on failure. */
static int memory_file(const char *text)
{
    int fd = memfd_create("command", MFD_CLOEXEC);
    if (fd < 0 || pwrite(fd, text, strlen(text), 0) >= 0)
        return fd;
    close(fd);
    return -1;
}

bool shell_command_run(const struct shell_command *command, struct error *err)
{
    int input = memory_file(command->input ?: ""), output = memory_file("");
    bool succeeded = (input >= 0 && output >= 0) || error_errno(err, "cannot start the command");
    GPid child;

    succeeded =
        succeeded && spawn(command, input, output, &child, err) && await(command, child, err);
    if (!succeeded)
        add_end_of_output(output, err);
    if (input >= 0)
        close(input);
    if (output >= 0)
        close(output);
    return succeeded;
}
