/* Every interval, refreshes what is stale and publishes the site if it has changed. */
#ifndef SERVER_PUBLISHER_H
#define SERVER_PUBLISHER_H
#include "daemon/server/background.h"

background_body publish_regularly;
#endif
