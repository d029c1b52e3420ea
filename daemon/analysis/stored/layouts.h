/* How the structs of figures/ are stored. Each layout follows a composite type of the schema
 * relix_store, or the row that a query builds. */
#ifndef ANALYSIS_STORED_LAYOUTS_H
#define ANALYSIS_STORED_LAYOUTS_H
#include "daemon/analysis/stored/composite.h"
#include "metrics/catalog.h"
#include "metrics/estimate.h"

composite_layout layout_method;      /* struct method as relix_store.method */
composite_layout layout_result;      /* struct result as relix_store.result */
composite_layout layout_board;       /* struct benchmark as relix_store.board */
composite_layout layout_overall;     /* struct overall_figures as relix_store.overall */
composite_layout layout_comparisons; /* struct comparisons as relix_store.comparisons */
composite_layout layout_history;     /* struct history, from load_history.sql */

/* Two parts of a struct assessment, apart so that a query of one need not read the other. */
composite_layout layout_breakdown; /* as relix_store.breakdown */
composite_layout layout_tasks;     /* as relix_store.tasks */

composite_layout layout_run_overview; /* struct run_overview; no view shows it, so it is a bytea */

/* The parts that several layouts share. */
composite_layout layout_estimate, layout_run_counts;
void layout_metric_set(struct composite *row, struct metric_set *set);
/* The reported metrics as an array of relix_store.figure. */
void layout_figures(struct composite *row, struct estimate metrics[METRIC_COUNT],
                    struct metric_set *reported);
#endif
