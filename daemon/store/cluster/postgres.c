#include "daemon/store/cluster/postgres.h"

#include <errno.h>
#include <glib.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HOME_FD = 9, OLDEST_VERSION = 15, NEWEST_VERSION = 40 };

void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
}

char *postgres_debian_program(const char *version, const char *name)
{
    g_autofree char *path = g_strdup_printf("/usr/lib/postgresql/%s/bin/%s", version, name);
    return access(path, X_OK) == 0 ? g_steal_pointer(&path) : NULL;
}

static char *debian_programs(const char *version)
{
    g_autofree char *initdb = postgres_debian_program(version, "initdb");
    return initdb ? g_path_get_dirname(initdb) : NULL;
}

static char *find_programs(const char *version)
{
    char *found = version ? debian_programs(version) : NULL;
    for (int major = NEWEST_VERSION; !version && !found && major >= OLDEST_VERSION; major--) {
        g_autofree char *name = g_strdup_printf("%d", major);
        found = debian_programs(name);
    }
    g_autofree char *on_path = found ? NULL : g_find_program_in_path("initdb");
    return on_path ? g_path_get_dirname(on_path) : found;
}

bool postgres_find(struct postgres *postgres, const char *version, struct error *err)
{
    *postgres = (struct postgres){find_programs(version), geteuid(), getegid()};
    if (!postgres->programs)
        return error_set(err, ERR_SYSTEM,
                         "the PostgreSQL server is not installed: install the package "
                         "postgresql%s%s, or name a server with --db",
                         version ? "-" : "", version ? version : "");
    if (postgres->user != 0)
        return true;

    const struct passwd *account = getpwnam("postgres");
    if (!account)
        return error_set(err, ERR_SYSTEM,
                         "PostgreSQL refuses to run as root, and there is no user 'postgres'");
    postgres->user = account->pw_uid;
    postgres->group = account->pw_gid;
    return true;
}

/* Runs between fork and exec. Its own session keeps the terminal's Ctrl-C from the server. */
static void prepare_child(void *context)
{
    const struct postgres *postgres = context;
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    if (geteuid() == 0 && (setgroups(0, NULL) || setgid(postgres->group) || setuid(postgres->user)))
        _exit(EXIT_FAILURE);
}

static bool spawn(const struct postgres *postgres, const char *const *argv,
                  struct postgres_files files, GPid *child, struct error *err)
{
    static const char *const environment[] = {"PATH=/usr/bin:/bin", "TZ=UTC", NULL};
    g_auto(GStrv) command = g_strdupv((char **)argv);
    g_autoptr(GError) why = NULL;

    g_free(command[0]);
    command[0] = g_canonicalize_filename(argv[0], postgres->programs);
    if (!g_spawn_async_with_pipes_and_fds(
            "/", (const char *const *)command, environment, child ? G_SPAWN_DO_NOT_REAP_CHILD : 0,
            prepare_child, (void *)postgres, files.input, files.output, files.errors, &files.home,
            &(int){HOME_FD}, 1, child, NULL, NULL, NULL, &why))
        return error_set(err, ERR_SYSTEM, "%s", why->message);
    return true;
}

bool postgres_run(const struct postgres *postgres, const char *const *argv,
                  struct postgres_files files, struct error *err)
{
    GPid child;
    int status = 0;

    if (!spawn(postgres, argv, files, &child, err))
        return false;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || status != 0)
        return error_set(err, ERR_SYSTEM, "%s failed", argv[0]);
    return true;
}

bool postgres_detach(const struct postgres *postgres, const char *const *argv,
                     struct postgres_files files, struct error *err)
{
    return spawn(postgres, argv, files, NULL, err);
}
