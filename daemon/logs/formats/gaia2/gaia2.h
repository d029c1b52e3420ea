/* Gaia2 and other ARE benchmarks leave up to three records of one run: a row of output.jsonl, a
 * full trace and a lite trace. Whichever is read, the others are joined to it, so that all three
 * give the same run. */
#ifndef LOGS_FORMATS_GAIA2_GAIA2_H
#define LOGS_FORMATS_GAIA2_GAIA2_H
#include "daemon/logs/formats/harness.h"

/* Shape lines for what is used of each. */
extern const char *const gaia2_row_lines[], *const gaia2_full_lines[], *const gaia2_lite_lines[];

/* What is known of one run. All is borrowed, and any of the records may be NULL. */
struct gaia2_parts {
    const json_t *row, *full, *lite;
    const char *trace_name;
    const char *phase, *config; /* the names of the two directories above output.jsonl */
};

/* A new run record. It has no condition when nothing tells it. */
json_t *gaia2_run_new(const struct gaia2_parts *parts);

bool gaia2_is_phase(const char *name);

/* Tags the run, and says so, if name is one of Gaia2's capabilities in any letter case. */
bool gaia2_put_capability(json_t *run, const char *name);
#endif
