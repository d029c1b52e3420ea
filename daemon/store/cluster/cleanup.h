/* A process that stops and removes a throwaway cluster when its owner could not, as after
 * SIGKILL. */
#ifndef STORE_CLUSTER_CLEANUP_H
#define STORE_CLUSTER_CLEANUP_H
#include "daemon/base/error.h"

/* It acts once *owner_fd is closed, by the caller or by the kernel. */
bool cleanup_start(const char *directory, int *owner_fd, struct error *err) MUST_CHECK;
#endif
