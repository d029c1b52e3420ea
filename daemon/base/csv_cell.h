/* Users' text in a CSV file that a spreadsheet opens without running any of it. */
#ifndef BASE_CSV_CELL_H
#define BASE_CSV_CELL_H
#include <glib.h>

/* Appends a cell, which is empty for NULL, and its comma. */
void csv_put_text(GString *out, const char *text);
#endif
