/* How the structs of figures/ are stored. Each layout follows a composite type of the schema
 * relix_store, or the row that a query builds. */
#ifndef ANALYSIS_STORED_LAYOUTS_H
#define ANALYSIS_STORED_LAYOUTS_H
#include "daemon/analysis/stored/codec.h"
#include "metrics/catalog.h"
#include "metrics/estimate.h"

codec_layout layout_method;      /* struct method as relix_store.method */
codec_layout layout_result;      /* struct result as relix_store.result */
codec_layout layout_board;       /* struct benchmark as relix_store.board */
codec_layout layout_overall;     /* struct overall_figures as relix_store.overall */
codec_layout layout_comparisons; /* struct comparisons as relix_store.comparisons */
codec_layout layout_history;     /* struct history, from load_history.sql */

/* Two parts of a struct assessment, apart so that a query of one need not read the other. */
codec_layout layout_breakdown; /* as relix_store.breakdown */
codec_layout layout_tasks;     /* as relix_store.tasks */

codec_layout layout_run_overview; /* struct run_overview; no view shows it, so it is a bytea */

codec_layout layout_diagnosis;        /* struct diagnosis as relix_store.diagnosis */
codec_layout layout_result_diagnosis; /* struct result_diagnosis, as a bytea */

codec_layout layout_build;  /* struct build as relix_store.build */
codec_layout layout_builds; /* struct builds, from sql/builds/load.sql */
codec_layout layout_event;  /* struct event as relix_store.event */
codec_layout layout_events; /* struct events, from sql/builds/load_feed.sql */

codec_layout layout_preferences; /* struct preferences as relix_store.preferences */
codec_layout layout_exposure;    /* struct exposure as relix_store.exposure */
codec_layout layout_exposures;   /* struct exposures as relix_store.exposures */

/* The parts that several layouts share. */
codec_layout layout_estimate, layout_run_counts;
void layout_metric_set(struct codec *row, struct metric_set *set);
/* The reported metrics as an array of relix_store.figure. */
void layout_figures(struct codec *row, struct estimate metrics[METRIC_COUNT],
                    struct metric_set *reported);
#endif
