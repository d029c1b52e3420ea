/* Three flocks order the processes, and the kernel drops each when its holder dies:
 * users.lock is shared by every relix process; start.lock is held while starting or stopping;
 * the cluster's directory is held by the server and all its children. */
#include "daemon/store/cluster/cluster.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <libpq-fe.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/base/files.h"
#include "daemon/store/cluster/cache.h"
#include "daemon/store/cluster/cleanup.h"
#include "daemon/store/cluster/postgres.h"

enum { POLL_MICROSECONDS = 2000, PATIENCE_SECONDS = 300 };

struct cluster {
    char *directory;
    char *home; /* the server's own part of it: data/ and the socket */
    char *conninfo;
    bool throwaway;
    int directory_fd, home_fd, users_fd, log_fd, cleanup_fd;
    struct postgres postgres;
};

/* What root makes in another user's data directory, as the service's is, belongs to that user. */
static void give_to_owner(const struct cluster *cluster, const char *name)
{
    struct stat directory;
    if (geteuid() == 0 && fstat(cluster->directory_fd, &directory) == 0)
        (void)!fchownat(cluster->directory_fd, name, directory.st_uid, directory.st_gid,
                        AT_SYMLINK_NOFOLLOW);
}

static int open_file(const struct cluster *cluster, const char *name, int flags)
{
    if (mknodat(cluster->directory_fd, name, S_IFREG | 0600, 0) == 0)
        give_to_owner(cluster, name);
    return openat(cluster->directory_fd, name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags,
                  0600);
}

/* A descriptor that holds the lock, or -1. */
static int locked(int fd, int operation)
{
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, operation)) == 0)
        return fd;
    close(fd);
    return -1;
}

/* Succeeds only while no process of the server is alive. */
static int claim_home(const struct cluster *cluster)
{
    return locked(openat(cluster->home_fd, ".", O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB);
}

static bool server_is_alive(const struct cluster *cluster)
{
    auto_fd claim = claim_home(cluster);
    return claim < 0;
}

static bool explain_with_log(const struct cluster *cluster, struct error *err)
{
    char log[600] = "";
    off_t from = lseek(cluster->log_fd, 0, SEEK_END) - (off_t)(sizeof log - 1);
    if (pread(cluster->log_fd, log, sizeof log - 1, MAX(from, 0)) <= 0)
        return false;
    return error_set(err, err->kind, "%s: %s", err->message,
                     g_strdelimit(g_strstrip(log), "\n\t", ' '));
}

static struct postgres_files logging(const struct cluster *cluster, int home)
{
    return (struct postgres_files){home, cluster->log_fd, -1, cluster->log_fd};
}

/* Built aside and renamed, so that an interrupted initdb leaves nothing that looks finished. */
static bool create_data(const struct cluster *cluster, int claim, struct error *err)
{
    g_autofree char *unfinished = g_build_filename(cluster->home, "data.new", NULL);
    const char *argv[] = {"initdb",
                          ("--pgdata=" POSTGRES_HOME "/data.new"),
                          "--username=relix",
                          "--auth=trust",
                          "--encoding=UTF8",
                          "--locale=C",
                          cluster->throwaway ? "--no-sync" : NULL,
                          "--wal-segsize=1", /* less to copy from the cache */
                          NULL};

    files_remove_tree(unfinished);
    if (!postgres_run(&cluster->postgres, argv, logging(cluster, claim), err))
        return explain_with_log(cluster, err);
    if (renameat(claim, "data.new", claim, "data") != 0 || fsync(claim) != 0)
        return error_errno(err, "cannot finish %s", unfinished);
    return true;
}

static bool launch(const struct cluster *cluster, int claim, struct error *err)
{
    const char *argv[] = {"postgres", "-D", (POSTGRES_HOME "/data"), "-k", POSTGRES_HOME,
                          "--listen_addresses=", "--port=5432", "--max_wal_size=4GB",
                          "--client_connection_check_interval=250ms", "--log_checkpoints=off",
                          "--log_min_error_statement=panic",
                          /* The rest is for a throwaway cluster alone. */
                          cluster->throwaway ? "--fsync=off" : NULL, "--synchronous_commit=off",
                          "--full_page_writes=off", "--wal_level=minimal", "--max_wal_senders=0",
                          "--wal_init_zero=off", "--wal_recycle=off", "--autovacuum=off", NULL};

    if (ftruncate(cluster->log_fd, 0) != 0)
        return error_errno(err, "cannot write the log");
    if (faccessat(claim, "data", F_OK, 0) != 0 && !create_data(cluster, claim, err))
        return false;
    /* Holding the claim proves these stale, even if their process id has a new owner. */
    unlinkat(claim, "data/postmaster.pid", 0);
    unlinkat(claim, ".s.PGSQL.5432.lock", 0);
    return postgres_detach(&cluster->postgres, argv, logging(cluster, claim), err);
}

static bool wait_until_ready(const struct cluster *cluster, struct error *err)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    gulong pause = POLL_MICROSECONDS;
    bool launched = false;

    while (PQping(cluster->conninfo) != PQPING_OK) {
        auto_fd claim = claim_home(cluster);
        if ((claim >= 0 && launched) || g_get_monotonic_time() > deadline) {
            error_set(err, ERR_UNAVAILABLE, "PostgreSQL did not start");
            return explain_with_log(cluster, err);
        }
        if (claim >= 0 && !(launched = launch(cluster, claim, err)))
            return false;
        g_usleep(pause);
        pause = MIN(pause + pause / 4, G_USEC_PER_SEC / 4);
    }
    return true;
}

/* A server that fails to stop is harmless: the next process adopts it. */
static void stop(const struct cluster *cluster, bool keeps_data)
{
    const char *argv[] = {"pg_ctl",
                          "stop",
                          "--no-wait",
                          ("--pgdata=" POSTGRES_HOME "/data"),
                          keeps_data ? "--mode=fast" : "--mode=immediate",
                          NULL};
    gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    struct error unused;

    if (server_is_alive(cluster) &&
        postgres_run(&cluster->postgres, argv, logging(cluster, cluster->home_fd), &unused)) {
        while (server_is_alive(cluster) && g_get_monotonic_time() < deadline)
            g_usleep(POLL_MICROSECONDS);
    }
}

/* The server writes postmaster.opts as it starts. A package keeps a program's mtime, but not its
 * ctime. One in the future is a wrong clock, which no restart would mend. */
bool cluster_is_outdated(const struct cluster *cluster)
{
    g_autofree char *path = g_build_filename(cluster->postgres.programs, "postgres", NULL);
    struct stat program, start;

    return stat(path, &program) == 0 &&
           fstatat(cluster->home_fd, "data/postmaster.opts", &start, 0) == 0 &&
           program.st_ctime > start.st_mtime && program.st_ctime < time(NULL);
}

bool cluster_start(struct cluster *cluster, struct error *err)
{
    auto_fd starting = locked(open_file(cluster, "start.lock", 0), LOCK_EX);
    if (starting < 0)
        return error_errno(err, "cannot lock %s/start.lock", cluster->directory);
    if (cluster_is_outdated(cluster))
        stop(cluster, true);
    return wait_until_ready(cluster, err) || error_wrap(err, "%s", cluster->directory);
}

bool cluster_fill_from_cache(struct cluster *cluster)
{
    auto_fd starting = locked(open_file(cluster, "start.lock", 0), LOCK_EX);
    auto_fd claim = claim_home(cluster);
    g_autofree char *data = g_build_filename(cluster->home, "data", NULL);

    if (claim >= 0 && cache_unpack(&cluster->postgres, claim, cluster->log_fd))
        return true;
    files_remove_tree(data);
    return false;
}

void cluster_save_in_cache(struct cluster *cluster)
{
    auto_fd starting = locked(open_file(cluster, "start.lock", 0), LOCK_EX);

    stop(cluster, true);
    auto_fd claim = claim_home(cluster);
    if (claim >= 0)
        cache_pack(&cluster->postgres, claim, cluster->log_fd);
}

static bool find_programs(struct cluster *cluster, struct error *err)
{
    g_autofree char *path = g_build_filename(cluster->home, "data", "PG_VERSION", NULL);
    g_autofree char *version = NULL;
    g_file_get_contents(path, &version, NULL, NULL);
    return postgres_find(&cluster->postgres, version ? g_strstrip(version) : NULL, err);
}

/* The socket trusts whoever reaches it, so the directory must belong to the server alone. */
static bool open_home(struct cluster *cluster, struct error *err)
{
    if (mkdirat(cluster->directory_fd, "cluster", 0700) == 0)
        give_to_owner(cluster, "cluster");
    /* Left open across exec, for psql. */
    cluster->home_fd = openat(cluster->directory_fd, "cluster", O_DIRECTORY | O_NOFOLLOW);
    struct stat status;
    if (cluster->home_fd < 0 || fstat(cluster->home_fd, &status) != 0)
        return error_errno(err, "cannot open %s", cluster->home);
    /* Root using another user's cluster leaves it theirs. */
    if (geteuid() == 0 && status.st_uid != 0) {
        cluster->postgres.user = status.st_uid;
        cluster->postgres.group = status.st_gid;
    }
    if (fchown(cluster->home_fd, cluster->postgres.user, cluster->postgres.group) != 0 ||
        fchmod(cluster->home_fd, 0700) != 0)
        return error_errno(err, "cannot close %s to other users", cluster->home);
    cluster->conninfo = g_strdup_printf(
        "host=/proc/self/fd/%d hostaddr='' port=5432 user=relix dbname=postgres", cluster->home_fd);
    return true;
}

static bool join(struct cluster *cluster, struct error *err)
{
    if (g_mkdir_with_parents(cluster->directory, 0700) != 0 ||
        (cluster->directory_fd = open(cluster->directory, O_DIRECTORY | O_CLOEXEC)) < 0 ||
        (cluster->log_fd = open_file(cluster, "postgres.log", O_APPEND)) < 0 ||
        (cluster->users_fd = locked(open_file(cluster, "users.lock", 0), LOCK_SH)) < 0)
        return error_errno(err, "cannot use the data directory %s", cluster->directory);
    return find_programs(cluster, err) && open_home(cluster, err) &&
           (cluster->throwaway ? cleanup_start(cluster->directory, &cluster->cleanup_fd, err)
                               : cluster_start(cluster, err));
}

struct cluster *cluster_open(const char *directory, struct error *err)
{
    g_autoptr(GError) why = NULL;
    char *path =
        directory ? g_canonicalize_filename(directory, NULL) : g_dir_make_tmp("relix-XXXXXX", &why);
    if (why) {
        error_set(err, ERR_SYSTEM, "%s", why->message);
        return NULL;
    }
    struct cluster *cluster = g_new(struct cluster, 1);
    *cluster = (struct cluster){.directory = path,
                                .home = g_build_filename(path, "cluster", NULL),
                                .throwaway = !directory,
                                .directory_fd = -1,
                                .home_fd = -1,
                                .users_fd = -1,
                                .log_fd = -1,
                                .cleanup_fd = -1};
    if (join(cluster, err))
        return cluster;
    cluster_close(cluster);
    return NULL;
}

static void stop_if_last(struct cluster *cluster)
{
    if (flock(cluster->users_fd, LOCK_EX | LOCK_NB) == 0)
        stop(cluster, !cluster->throwaway);
    flock(cluster->users_fd, LOCK_UN);
}

/* Returns the descriptor that holds start.lock. */
static int leave(struct cluster *cluster)
{
    int stopping = locked(open_file(cluster, "start.lock", 0), LOCK_EX);
    if (cluster->conninfo)
        stop_if_last(cluster);
    if (cluster->throwaway)
        files_remove_tree(cluster->directory);
    return stopping;
}

void cluster_abandon(struct cluster *cluster)
{
    leave(cluster);
}

void cluster_close(struct cluster *cluster)
{
    if (!cluster)
        return;
    int stopping = leave(cluster);
    close_fd(&stopping);
    close_fd(&cluster->cleanup_fd);
    close_fd(&cluster->users_fd);
    close_fd(&cluster->log_fd);
    close_fd(&cluster->home_fd);
    close_fd(&cluster->directory_fd);
    g_free(cluster->postgres.programs);
    g_free(cluster->conninfo);
    g_free(cluster->home);
    g_free(cluster->directory);
    g_free(cluster);
}

const char *cluster_conninfo(const struct cluster *cluster)
{
    return cluster->conninfo;
}

const char *cluster_socket_directory(const struct cluster *cluster)
{
    return cluster->home;
}

const char *cluster_programs(const struct cluster *cluster)
{
    return cluster->postgres.programs;
}
