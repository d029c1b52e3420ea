/* Independent jobs, spread over the processors. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H
#include <stddef.h>

#include "daemon/base/error.h"

enum { PARALLEL_MAX_WORKERS = 8 };

/* worker is below PARALLEL_MAX_WORKERS and 0 on the calling thread; no two threads share one. */
typedef bool parallel_job(size_t index, size_t worker, void *context, struct error *err);

/* Starts job for each index below count, in order, and returns when all have ended. After a failure
 * no new job starts, and err holds that failure. RELIX_THREADS limits the number of threads. */
bool parallel_for(size_t count, parallel_job *job, void *context, struct error *err);
#endif
