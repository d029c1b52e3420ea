/* What each URL does. For the event loop's thread. */
#ifndef SERVER_ROUTES_H
#define SERVER_ROUTES_H
#include "daemon/server/setup.h"
#include "daemon/server/workers.h"

struct services {
    struct workers *workers;
    struct limits limits;
    const char *site;
};

void routes_dispatch(struct request request, const struct services *services);
#endif
