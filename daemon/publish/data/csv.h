/* The site's tables, as CSV that a spreadsheet opens without running any of it. Each function
 * returns text for the caller to free. */
#ifndef PUBLISH_DATA_CSV_H
#define PUBLISH_DATA_CSV_H
#include <glib.h>

#include "daemon/base/json.h"

/* A row for each measured metric of each result of index.json. */
GString *csv_of_index(const json_t *index);
/* From snapshot_history() and the benchmark's results. */
GString *csv_of_history(const json_t *history, const json_t *results);
/* From snapshot_task_stats() and the result. */
GString *csv_of_tasks(const json_t *tasks, const json_t *result);
#endif
