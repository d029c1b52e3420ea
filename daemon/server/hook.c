#include "daemon/server/hook.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "daemon/store/db.h"

enum { POLL_MICROSECONDS = 10 * 1000, KEPT_OUTPUT = 500 };

static void prepare_child(void *context)
{
    (void)context;
    signal(SIGPIPE, SIG_DFL);
    setsid();
}

static bool spawn(const char *command, const char *site, int64_t snapshot, int output, GPid *child,
                  struct error *err)
{
    const char *argv[] = {"/bin/sh", "-c", command, NULL};
    g_autofree char *absolute = g_canonicalize_filename(site, NULL);
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GError) why = NULL;

    environment = g_environ_setenv(environment, "RELIX_SITE", absolute, TRUE);
    environment = g_environ_setenv(environment, "RELIX_SNAPSHOT", DB_INTEGER(snapshot), TRUE);
    return g_spawn_async_with_fds(NULL, (char **)argv, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                  prepare_child, NULL, child, -1, output, output, &why) ||
           error_set(err, ERR_SYSTEM, "%s", why->message);
}

static bool await(GPid child, int64_t timeout, struct error *err)
{
    gint64 deadline = g_get_monotonic_time() + timeout;
    g_autoptr(GError) why = NULL;
    int status = 0;

    while (waitpid(child, &status, WNOHANG) == 0) {
        if (g_get_monotonic_time() > deadline) {
            kill(-child, SIGKILL);
            waitpid(child, NULL, 0);
            return error_set(err, ERR_LIMIT, "killed after %g s (after_publish_timeout)",
                             (double)timeout / G_USEC_PER_SEC);
        }
        g_usleep(POLL_MICROSECONDS);
    }
    return g_spawn_check_wait_status(status, &why) ||
           error_set(err, ERR_SYSTEM, "%s", why->message);
}

static void add_last_words(int output, struct error *err)
{
    char words[KEPT_OUTPUT + 1] = "";
    off_t from = lseek(output, 0, SEEK_END) - KEPT_OUTPUT;
    if (pread(output, words, KEPT_OUTPUT, MAX(from, 0)) > 0)
        error_set(err, err->kind, "%s: %s", err->message, g_strstrip(words));
}

bool hook_run(const char *command, const char *site, int64_t snapshot, int64_t timeout,
              struct error *err)
{
    int output = memfd_create("after_publish", MFD_CLOEXEC);
    if (output < 0)
        return error_errno(err, "cannot keep the command's output");

    GPid child;
    bool succeeded =
        spawn(command, site, snapshot, output, &child, err) && await(child, timeout, err);
    if (!succeeded)
        add_last_words(output, err);
    close(output);
    return succeeded;
}
