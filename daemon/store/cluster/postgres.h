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

/* A program's descriptors. It shares `home`, and so any flock on it. `input` may be -1. */
struct postgres_files {
    int home, errors, input, output;
};

/* argv[0] is one of the programs, or an absolute path. postgres_run waits for it to succeed, and
 * postgres_detach leaves it running. */
bool postgres_run(const struct postgres *postgres, const char *const *argv,
                  struct postgres_files files, struct error *err) MUST_CHECK;
bool postgres_detach(const struct postgres *postgres, const char *const *argv,
                     struct postgres_files files, struct error *err) MUST_CHECK;

void close_fd(int *fd);
#define auto_fd __attribute__((cleanup(close_fd))) int
#endif
