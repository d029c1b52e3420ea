#include "daemon/base/stamp.h"

#include <glib.h>
#include <stdio.h>

/* The kernel's clock for files moves in ticks, and some file systems keep only even seconds. */
enum { TICK_MICROSECONDS = 20000, COARSE_TICK_MICROSECONDS = 2100000 };

struct stamp stamp_from(const struct stat *status)
{
    struct stamp stamp = {
        .inode = status->st_ino, .size = (uint64_t)status->st_size, .changed_at = status->st_ctim};
    snprintf(stamp.text, sizeof stamp.text, "%jx %jx.%lx %jx.%lx", (uintmax_t)status->st_size,
             (uintmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
             (uintmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    return stamp;
}

struct stamp stamp_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? stamp_from(&status)
                                                               : (struct stamp){0};
}

bool stamp_is_recent(const struct stamp *stamp)
{
    const struct timespec *changed = &stamp->changed_at;
    gint64 age = g_get_real_time() - changed->tv_sec * G_USEC_PER_SEC - changed->tv_nsec / 1000;
    return age < (changed->tv_nsec ? TICK_MICROSECONDS : COARSE_TICK_MICROSECONDS);
}
