/* The task-by-run grid and the flaky tasks of a result's card. */
#ifndef PUBLISH_VIEWS_GRID_H
#define PUBLISH_VIEWS_GRID_H
#include "daemon/analysis/figures/detail.h"
#include "daemon/base/arena.h"

/* The most evenly split tasks come first. NULL with no task. */
json_t *grid_of(const struct result_detail *detail);

/* For each task that has a page, its row with a strip for every condition; or null. */
json_t *grid_paged_rows(const struct result_detail *detail);

/* The grid's tasks, with none of their runs yet. */
struct published_runs *grid_tasks_to_publish(const struct result_detail *detail,
                                             struct arena *arena);

/* Passing and failing sequences, with each action marked that the other side never takes. */
json_t *grid_flaky_tasks(const struct result_detail *detail);
#endif
