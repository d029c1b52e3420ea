/* Commits rows of annotations a thousand at a time, on a thread, while the caller makes the next.
 */
#ifndef STORE_ANNOTATIONS_ROW_WRITER_H
#define STORE_ANNOTATIONS_ROW_WRITER_H
#include "daemon/store/db.h"

struct row_writer;

/* Borrows the connection, which the caller may use only right after a flush. */
struct row_writer *row_writer_new(PGconn *db);
/* Drops the rows that were not handed to the thread yet. */
void row_writer_free(struct row_writer *writer);

/* Takes over a row as annotation_row makes it. A failure may be that of earlier rows. */
bool row_writer_add(struct row_writer *writer, json_t *row, struct error *err) MUST_CHECK;
/* Returns once all rows are durable. */
bool row_writer_flush(struct row_writer *writer, struct error *err) MUST_CHECK;
#endif
