/* One benchmark's part of the site: made again, on all processors, only when it has changed. */
#ifndef PUBLISH_BENCHMARK_FILES_H
#define PUBLISH_BENCHMARK_FILES_H
#include "daemon/analysis/snapshot/snapshot.h"
#include "daemon/publish/renderer.h"

bool benchmark_files_write(const struct renderer *renderer, struct snapshot *snapshot,
                           const struct benchmark *benchmark, struct error *err) MUST_CHECK;
#endif
