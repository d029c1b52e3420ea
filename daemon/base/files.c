#include "daemon/base/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void files_remove_tree(const char *path)
{
    enum { OPEN_DIRECTORIES = 16 };
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

int files_open_temporary(struct error *err)
{
    g_autofree char *name = g_build_filename(g_get_tmp_dir(), "relix-XXXXXX", NULL);
    int fd = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600);

    if (fd < 0)
        error_errno(err, "cannot make a temporary file in %s", g_get_tmp_dir());
    else
        unlink(name);
    return fd;
}

bool files_write_temporary(int fd, uint64_t offset, const char *bytes, size_t size,
                           struct error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(fd, bytes + done, size - done, (off_t)(offset + done));
        if (count < 0)
            return error_errno(err, "cannot write a temporary file in %s", g_get_tmp_dir());
        done += count;
    }
    return true;
}

void files_allow_many_open(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}
