/* Serves the published site, and nothing outside it. For the event loop's thread. */
#ifndef SERVER_HTTP_FILES_H
#define SERVER_HTTP_FILES_H
#include "daemon/server/http/request.h"

/* Answers a GET or HEAD: at once or, while a publish is moving files in, a moment later. */
void files_serve(struct request *request, const char *site);
#endif
