/* What can be uploaded. Each has a row in routes.c. */
#ifndef SERVER_HTTP_UPLOAD_KINDS_H
#define SERVER_HTTP_UPLOAD_KINDS_H
#include "daemon/server/http/upload.h"

extern const struct upload_kind upload_runs, upload_annotations, upload_traces;
#endif
