/* What each URL does. For the event loop's thread. */
#ifndef SERVER_HTTP_ROUTES_H
#define SERVER_HTTP_ROUTES_H
#include "daemon/server/http/workers.h"
#include "daemon/server/server_config.h"

struct services {
    struct workers *workers;
    struct limits limits;
    const char *site;
};

void routes_dispatch(struct request request, const struct services *services);
#endif
