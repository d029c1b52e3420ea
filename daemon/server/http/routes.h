/* What each URL does. For the event loop's thread. */
#ifndef SERVER_HTTP_ROUTES_H
#define SERVER_HTTP_ROUTES_H
#include "daemon/server/http/upload.h"

struct services {
    struct upload_services uploads;
    const char *site;
};

/* Its context is a struct services. */
request_step routes_dispatch;
#endif
