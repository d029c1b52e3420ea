/* Reads the watched directories: decides when each changed file is ripe. */
#ifndef SERVER_WATCHER_H
#define SERVER_WATCHER_H
#include "daemon/server/chore.h"

chore_body watch_directories;
#endif
