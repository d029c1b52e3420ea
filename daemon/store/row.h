/* A run as a row of relix_store.runs, from `task` to `rubric`, in binary.
 * The stored digests are made from these bytes: if the encoding of an existing run changed, every
 * run sent again would pass for a new one or a revision. */
#ifndef STORE_ROW_H
#define STORE_ROW_H
#include "daemon/base/digest.h"
#include "daemon/store/wire.h"
#include "metrics/run.h"

enum { ROW_COLUMNS = 25 };

/* Appends the run's columns. The first is the task. */
void row_encode(GString *out, const struct run *run);

/* The digest of what makes a run the same run within its result. Overwrites scratch. */
struct digest row_identity(GString *scratch, const struct run *run);

/* Room for the lists of the run last decoded. */
struct row_lists {
    GArray *actions, *resources, *violations, *tags;
};
struct row_lists row_lists_new(void);
void row_lists_clear(struct row_lists *lists);

/* Reads the first ROW_COLUMNS of a binary row, once. The run points into result and lists. */
void row_decode(const PGresult *result, int row, struct row_lists *lists, struct run *run);
#endif
