/* A run as the columns of relix_store.runs that hold its fields, in binary. One table in row.c
 * lists them for the COPY, for reading back and for the digests. The digests are stored: if the
 * encoding of an existing column changed, every run sent again would pass for a revision. */
#ifndef STORE_ROW_H
#define STORE_ROW_H
#include "daemon/base/digest.h"
#include "daemon/store/wire.h"
#include "metrics/run.h"

extern const int row_column_count;

/* The statement with the columns' names in place of :run_columns. The caller frees it. */
char *row_name_columns(const char *sql);

/* The field of a run record that a column holds, if losing it can harm a figure; else NULL. */
const char *row_field_in(const char *column);

struct row_digests {
    struct digest format1_content; /* of the columns of format 1, as it stored it */
    /* Of that and, by name, the later columns that are not NULL. So a new column changes no stored
     * digest. */
    struct digest content;
};

/* Appends the run's columns, of which the first is the task. `details` is the digest of its
 * agent_details, or NULL. Overwrites scratch. */
struct row_digests row_encode(GString *out, const struct run *run, const struct digest *details,
                              GString *scratch);

/* The digest of what makes a run the same run within its result. Overwrites scratch. */
struct digest row_identity(GString *scratch, const struct run *run);

/* Room for the lists of the run last decoded. */
struct row_lists *row_lists_new(void);
void row_lists_free(struct row_lists *room);

/* Reads the columns from `first` on of a binary result's only row, once. The run points into result
 * and room. */
void row_decode(const PGresult *result, int first, struct row_lists *room, struct run *run);
#endif
