/* Reads the watched directories: decides when each changed file is ready to be read. */
#ifndef SERVER_WATCH_WATCHER_H
#define SERVER_WATCH_WATCHER_H
#include "daemon/server/background.h"

background_body watch_directories;
#endif
