/* The private PostgreSQL cluster under a data directory. The first process to open it starts it,
 * detached, and the last to close it stops it. It has a Unix socket and no other way in. */
#ifndef STORE_CLUSTER_CLUSTER_H
#define STORE_CLUSTER_CLUSTER_H
#include "daemon/base/error.h"

struct cluster;

/* Creates the cluster if need be. A NULL directory makes a throwaway one, removed on closing;
 * that waits for cluster_start(), so that another thread can make it while logs are read. */
struct cluster *cluster_open(const char *directory, struct error *err);
void cluster_close(struct cluster *cluster);
/* See store_abandon(). */
void cluster_abandon(struct cluster *cluster);

/* Whether PostgreSQL's programs have been replaced since the server started, as by an upgrade of
 * its package. The server then cannot load its own modules. Safe on any thread. */
bool cluster_is_outdated(const struct cluster *cluster);
/* Returns once the server answers, starting it if it is not running, and again if it is outdated.
 * Safe on any thread. */
bool cluster_start(struct cluster *cluster, struct error *err) MUST_CHECK;

/* For a throwaway cluster that nobody uses yet; see cache.h. Saving stops the server. */
bool cluster_fill_from_cache(struct cluster *cluster);
void cluster_save_in_cache(struct cluster *cluster);

/* For this process, and for children that inherit its descriptors. */
const char *cluster_conninfo(const struct cluster *cluster);
/* The socket's directory as other processes name it. */
const char *cluster_socket_directory(const struct cluster *cluster);
/* The directory of the programs that it runs on. */
const char *cluster_programs(const struct cluster *cluster);
#endif
