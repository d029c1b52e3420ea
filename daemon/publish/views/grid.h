/* The task-by-run grid and the flaky tasks of a result's card. Both return new references. */
#ifndef PUBLISH_VIEWS_GRID_H
#define PUBLISH_VIEWS_GRID_H
#include "daemon/base/json.h"

/* From snapshot_task_stats() and snapshot_evidence(). The most evenly split tasks come first. */
json_t *grid_of(const json_t *tasks, const json_t *evidence);

/* Passing and failing sequences, with each action marked that the other side never takes. */
json_t *grid_flaky_tasks(const json_t *tasks, const json_t *evidence);
#endif
