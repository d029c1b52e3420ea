/* The site's tables, as CSV that a spreadsheet opens without running any of it. Each function
 * returns text for the caller to free. */
#ifndef PUBLISH_DATA_CSV_H
#define PUBLISH_DATA_CSV_H
#include "daemon/analysis/snapshot/snapshot.h"

/* A row for each measured metric of each result. */
GString *csv_of_index(const struct index *index);
/* The same for each agent's mean over benchmarks. */
GString *csv_of_overall(const struct index *index);
/* The same for each point of each result's history. */
GString *csv_of_history(const struct history *history, struct results results);
/* A row for each task. */
GString *csv_of_tasks(const struct result *result, const struct result_detail *detail);
#endif
