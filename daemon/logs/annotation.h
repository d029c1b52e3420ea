/* An annotation says something about a stored run afterwards. relix-runs(5) describes its record.
 */
#ifndef LOGS_ANNOTATION_H
#define LOGS_ANNOTATION_H
#include "daemon/base/error.h"
#include "metrics/run.h"

/* The field `draw` says how a run was picked for labelling: on a sheet, whose seed follows the
 * prefix, or at random by the sender's word. */
#define DRAW_SHEET_PREFIX "seed-"
#define DRAW_DECLARED "random"

/* It owns nothing, as a run does. */
struct annotation {
    const char *annotator; /* NULL when the record names none */
    const char *run_key;   /* NULL when the run is named by its fields */
    /* The fields that name the run, and those that are said of it. All others are absent. */
    struct run run;
    bool names_condition;
    bool states_success; /* otherwise, with a score, run.success says if it reaches the threshold */
    const char *note;
    const char *draw; /* may be NULL */
    bool is_blank;    /* a row of a sheet that nobody filled in */
};

/* An annotation that names no run and says nothing yet. */
struct annotation annotation_empty(void);

/* Fails with ERR_USAGE on a name that `graders` could not list. */
bool annotator_check_name(const char *name, struct error *err) MUST_CHECK;
#endif
