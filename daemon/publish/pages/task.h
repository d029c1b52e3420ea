/* A page for each of a benchmark's paged tasks. */
#ifndef PUBLISH_PAGES_TASK_H
#define PUBLISH_PAGES_TASK_H
#include "daemon/publish/pages/pages.h"

/* `rows` holds grid_paged_rows() of each result. */
bool pages_write_tasks(const struct renderer *renderer, const struct benchmark_pages *pages,
                       json_t *const *rows, struct error *err) MUST_CHECK;
#endif
