/* The background job that deletes the transcripts that are past their retention. */
#ifndef SERVER_RETENTION_H
#define SERVER_RETENTION_H
#include "daemon/server/background.h"

background_body retention_run;
#endif
