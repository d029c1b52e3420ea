/* The archive of an empty store, kept in the user's cache directory. A throwaway cluster starts as
 * a copy of it, which is ten times as quick as initdb and the migrations. It never holds a run. */
#ifndef STORE_CLUSTER_CACHE_H
#define STORE_CLUSTER_CACHE_H
#include "daemon/store/cluster/postgres.h"

/* Each takes the cluster's directory, claimed. The cache only saves time, so a failure is no
 * error. */
bool cache_unpack(const struct postgres *postgres, int home_fd, int log_fd);
/* The server must have been stopped cleanly. It replaces the archives of other versions. */
void cache_pack(const struct postgres *postgres, int home_fd, int log_fd);
#endif
