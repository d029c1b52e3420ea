#include "daemon/cli/postgres_client.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "daemon/cli/session.h"
#include "daemon/store/address.h"

/* Unlike arguments, an environment is hidden from other users. */
static char **environment_for(PGconn *db)
{
    char **environment = g_get_environ();

    /* The address holds what they gave, or else they were overruled. */
    environment = g_environ_unsetenv(environment, "PGSERVICE");
    environment = g_environ_unsetenv(environment, "PGHOSTADDR");
    return *PQpass(db) ? g_environ_setenv(environment, "PGPASSWORD", PQpass(db), TRUE)
                       : environment;
}

static char **command_for(json_t *address, const char *const *argv)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *url = address_url(address);

    g_strv_builder_add_many(command, argv[0], "--dbname", url, NULL);
    g_strv_builder_addv(command, (const char **)argv + 1);
    return g_strv_builder_end(command);
}

/* Runs between fork and exec. */
static void restore_signals(void *unused)
{
    sigset_t none;

    (void)unused;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
}

/* The terminal sends Ctrl-C to the child too, and a second one could cancel its next query. */
static void pass_signal(int signal, void *child)
{
    bool on_terminal =
        tcgetpgrp(STDIN_FILENO) == getpgrp() || tcgetpgrp(STDERR_FILENO) == getpgrp();
    if (signal != SIGINT || !on_terminal)
        kill(*(GPid *)child, signal);
}

/* It is reaped last, so that no signal goes to another process with its id. */
static int await_child(GPid child)
{
    siginfo_t ended;
    int status = 0;

    session_on_signal(pass_signal, &child);
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child, &ended, WEXITED | WNOWAIT));
    session_on_signal(NULL, NULL);
    return waitpid(child, &status, 0) == child ? status : W_EXITCODE(EXIT_FAILURE, 0);
}

bool postgres_client_run(struct invocation *call, json_t *address, const char *const *argv,
                         int output_fd, struct error *err)
{
    /* The address of a private cluster names one of the descriptors. */
    const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                              G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    g_auto(GStrv) command = command_for(address, argv);
    g_auto(GStrv) environment = environment_for(call->db);
    g_autoptr(GError) why = NULL;
    GPid child;

    signal(SIGCHLD, SIG_DFL); /* were it ignored, the status would be lost */
    if (!g_spawn_async_with_fds(NULL, command, environment, flags, restore_signals, NULL, &child,
                                -1, output_fd == STDOUT_FILENO ? -1 : output_fd, -1, &why))
        return error_set(err, ERR_SYSTEM, "%s; %s is in the package postgresql-client",
                         why->message, argv[0]);
    int status = await_child(child);
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
        return error_set(err, ERR_SYSTEM, "%s was ended: %s", argv[0],
                         g_strsignal(WTERMSIG(status)));
    return status == 0;
}
