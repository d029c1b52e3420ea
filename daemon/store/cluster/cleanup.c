#include "daemon/store/cluster/cleanup.h"

#include <glib.h>
#include <unistd.h>

/* The server and initdb hold a lock on the cluster's directory for as long as they run. */
static const char SCRIPT[] =
    "read -r _\n"
    "while [ -d \"$CLUSTER/cluster\" ] && ! flock -n \"$CLUSTER/cluster\" true; do\n"
    "    read -r pid <\"$CLUSTER/cluster/data/postmaster.pid\" && kill -QUIT \"$pid\"\n"
    "    sleep 0.1\n"
    "done\n"
    "rm -rf \"$CLUSTER\"\n";

/* A signal to the owner's process group must not reach it. */
static void leave_process_group(void *unused)
{
    (void)unused;
    setsid();
}

bool cleanup_start(const char *directory, int *owner_fd, struct error *err)
{
    g_autofree char *variable = g_strconcat("CLUSTER=", directory, NULL);
    const char *argv[] = {"/bin/sh", "-c", SCRIPT, NULL};
    const char *environment[] = {"PATH=/usr/bin:/bin", variable, NULL};
    g_autoptr(GError) why = NULL;

    return g_spawn_async_with_pipes("/", (char **)argv, (char **)environment,
                                    G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL |
                                        G_SPAWN_CLOEXEC_PIPES,
                                    leave_process_group, NULL, NULL, owner_fd, NULL, NULL, &why) ||
           error_set(err, ERR_SYSTEM, "%s", why->message);
}
