/* Runs PostgreSQL's own programs on a private cluster's directory. */
#ifndef STORE_CLUSTER_POSTGRES_H
#define STORE_CLUSTER_POSTGRES_H
#include <sys/types.h>

#include "daemon/base/error.h"

/* How the programs name the cluster's directory. They inherit it as an open descriptor, because
 * its real path may be too long for a socket or lie under a directory that only root can enter. */
#define POSTGRES_HOME "/proc/self/fd/9"

struct postgres {
    char *programs; /* the directory of initdb, postgres and pg_ctl; owned */
    uid_t user;     /* whom they run as: they refuse root */
    gid_t group;
};

/* Where Debian keeps a program of a major version, if it is installed. The caller frees it. */
char *postgres_debian_program(const char *version, const char *name);

/* Finds the programs of a major version, or of the newest when version is NULL. */
bool postgres_find(struct postgres *postgres, const char *version, struct error *err) MUST_CHECK;

/* Both send the program's output to log_fd. postgres_run waits for it to succeed. postgres_detach
 * leaves it running, sharing home_fd and so any flock on it. */
bool postgres_run(const struct postgres *postgres, const char *const *argv, int home_fd, int log_fd,
                  struct error *err) MUST_CHECK;
bool postgres_detach(const struct postgres *postgres, const char *const *argv, int home_fd,
                     int log_fd, struct error *err) MUST_CHECK;
#endif
