/* Reads the watched directories: decides when each changed file is ripe. */
#ifndef SERVER_WATCH_WATCHER_H
#define SERVER_WATCH_WATCHER_H
#include "daemon/server/background.h"

chore_body watch_directories;
#endif
