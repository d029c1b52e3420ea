/* PostgreSQL's binary format, for COPY, array parameters and binary results. A field is a length
 * and then that many bytes. Absent text and NAN are written as NULL. */
#ifndef STORE_WIRE_H
#define STORE_WIRE_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "daemon/store/db.h"

enum wire_type {
    WIRE_INT8 = 20,
    WIRE_INT4 = 23,
    WIRE_TEXT = 25,
    WIRE_FLOAT8 = 701,
    WIRE_UUID = 2950
};

void wire_put_null(GString *out);
void wire_put_bytes(GString *out, const void *bytes, size_t size);
void wire_put_text(GString *out, const char *text);
void wire_put_bool(GString *out, bool value);
void wire_put_int4(GString *out, int32_t value);
void wire_put_int8(GString *out, int64_t value);
void wire_put_float8(GString *out, double value);
/* NULL when the value is `absent`. */
void wire_put_optional_int8(GString *out, int64_t value, int64_t absent);

/* Whether the field that was put here is NULL. */
static inline bool wire_is_null(const char *field)
{
    return (unsigned char)*field == 0xff;
}

/* An array parameter of `count` elements, which are fields. It takes them. */
GBytes *wire_array_parameter(GString *elements, enum wire_type type, size_t count);
/* An array in a row is a field as well: open it, put the elements, close it. */
size_t wire_open_array(GString *out, enum wire_type type, size_t count);
void wire_close_array(GString *out, size_t opened);

void wire_start_copy(GString *out);
void wire_start_row(GString *out, int16_t columns);
void wire_end_copy(GString *out);

/* Cells of a binary result. NULL gives NULL, `absent` and NAN. */
const char *wire_text(const PGresult *result, int row, int column);
int64_t wire_integer(const PGresult *result, int row, int column, int64_t absent);
double wire_float8(const PGresult *result, int row, int column);

/* Walks a one-dimensional array cell. A NULL cell has no elements. */
struct wire_array {
    char *next;
    size_t count;
};
struct wire_array wire_array(const PGresult *result, int row, int column);
/* Ends the text with a NUL inside the result's own memory, so an array can be walked only once. */
const char *wire_next_text(struct wire_array *array);
int32_t wire_next_int4(struct wire_array *array);
double wire_next_float8(struct wire_array *array);
#endif
