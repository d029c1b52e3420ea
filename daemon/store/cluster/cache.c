#include "daemon/store/cluster/cache.h"

#include <fcntl.h>
#include <glib.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/base/asset.h"
#include "daemon/base/digest.h"

static char *path_in_cache(const char *version)
{
    return g_strdup_printf("%s/relix/empty-store-%s.tar", g_get_user_cache_dir(), version);
}

/* Its name changes with the server's program and with relix's SQL. */
static char *archive_path(const struct postgres *postgres)
{
    g_autofree char *server = g_build_filename(postgres->programs, "postgres", NULL);
    g_autoptr(GString) inputs = g_string_new(server);
    struct stat status = {0};

    (void)stat(server, &status);
    g_string_append_printf(inputs, " %lld ", (long long)status.st_mtime);
    for (const struct asset *file = assets; file->path; file++) {
        if (g_str_has_suffix(file->path, ".sql"))
            g_string_append(inputs, file->text);
    }
    g_autofree char *digest = digest_to_text(digest_of(inputs->str, inputs->len));
    return path_in_cache(digest);
}

/* Under sudo the cache can be another user's, who must not choose what the server runs. */
static bool is_own(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_uid == geteuid();
}

bool cache_unpack(const struct postgres *postgres, int home_fd, int log_fd)
{
    const char *argv[] = {"/bin/tar", "--extract", "--touch", ("--directory=" POSTGRES_HOME), NULL};
    g_autofree char *path = archive_path(postgres);
    auto_fd archive = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    struct error unused;

    return archive >= 0 && is_own(archive) &&
           postgres_run(postgres, argv, (struct postgres_files){home_fd, log_fd, archive, log_fd},
                        &unused);
}

static void remove_archives(void)
{
    g_autofree char *pattern = path_in_cache("*");
    glob_t found;

    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (char **path = found.gl_pathv; *path; path++)
        unlink(*path);
    globfree(&found);
}

/* The file gets its name once it is whole. */
void cache_pack(const struct postgres *postgres, int home_fd, int log_fd)
{
    const char *argv[] = {
        "/bin/tar", "--create", ("--directory=" POSTGRES_HOME),
        /* The files of template1 and template0, which nothing opens while autovacuum is off. */
        "--exclude=data/base/[14]",
        /* Maps of free space, which are made again when they are missing. */
        "--exclude=*_fsm", "data", NULL};
    g_autofree char *path = archive_path(postgres), *folder = g_path_get_dirname(path);
    struct error unused;

    g_mkdir_with_parents(folder, 0700);
    auto_fd archive = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (archive < 0 ||
        !postgres_run(postgres, argv, (struct postgres_files){home_fd, log_fd, -1, archive},
                      &unused) ||
        fsync(archive) != 0)
        return;

    g_autofree char *unnamed = g_strdup_printf("/proc/self/fd/%d", archive);
    remove_archives();
    (void)!linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}
