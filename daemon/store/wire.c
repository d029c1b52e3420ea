#include "daemon/store/wire.h"

#include <string.h>

enum { LENGTH_SIZE = 4, ARRAY_HEADER_SIZE = 20, ARRAY_COUNT_AT = 12 };

/* g_string_append_len is too general to be quick for a few bytes. */
static char *extend(GString *out, size_t size)
{
    size_t at = out->len;
    if (at + size < out->allocated_len)
        out->len += size;
    else
        g_string_set_size(out, at + size);
    return out->str + at;
}

static void write_int32(char *at, int32_t value)
{
    memcpy(at, &(gint32){GINT32_TO_BE(value)}, sizeof value);
}

static int32_t read_int32(const char *at)
{
    gint32 value;
    memcpy(&value, at, sizeof value);
    return GINT32_FROM_BE(value);
}

static int64_t read_int64(const char *at)
{
    gint64 value;
    memcpy(&value, at, sizeof value);
    return GINT64_FROM_BE(value);
}

union float_bits {
    double number;
    int64_t bits;
};

void wire_put_null(GString *out)
{
    write_int32(extend(out, LENGTH_SIZE), -1);
}

/* Inline, so that a copy of a known size needs no call. */
static inline void put_bytes(GString *out, const void *bytes, size_t size)
{
    char *at = extend(out, LENGTH_SIZE + size);
    write_int32(at, (int32_t)size);
    memcpy(at + LENGTH_SIZE, bytes, size);
}

void wire_put_bytes(GString *out, const void *bytes, size_t size)
{
    put_bytes(out, bytes, size);
}

void wire_put_text(GString *out, const char *text)
{
    if (text)
        put_bytes(out, text, strlen(text));
    else
        wire_put_null(out);
}

void wire_put_bool(GString *out, bool value)
{
    put_bytes(out, &(char){value}, 1);
}

void wire_put_int4(GString *out, int32_t value)
{
    put_bytes(out, &(gint32){GINT32_TO_BE(value)}, sizeof value);
}

void wire_put_int8(GString *out, int64_t value)
{
    put_bytes(out, &(gint64){GINT64_TO_BE(value)}, sizeof value);
}

void wire_put_optional_int8(GString *out, int64_t value, int64_t absent)
{
    if (value == absent)
        wire_put_null(out);
    else
        wire_put_int8(out, value);
}

void wire_put_float8(GString *out, double value)
{
    if (isnan(value))
        wire_put_null(out);
    else
        wire_put_int8(out, (union float_bits){.number = value}.bits);
}

static void put_array_header(GString *out, enum wire_type type, size_t count)
{
    /* dimensions, flags, element type, length, lower bound */
    const gint32 header[] = {GINT32_TO_BE(1), 0, GINT32_TO_BE(type), GINT32_TO_BE(count),
                             GINT32_TO_BE(1)};
    memcpy(extend(out, sizeof header), header, sizeof header);
}

GBytes *wire_array_parameter(GString *elements, enum wire_type type, size_t count)
{
    GString *array = g_string_sized_new(ARRAY_HEADER_SIZE + elements->len);
    put_array_header(array, type, count);
    g_string_append_len(array, elements->str, (gssize)elements->len);
    g_string_free(elements, TRUE);
    return g_string_free_to_bytes(array);
}

size_t wire_open_array(GString *out, enum wire_type type, size_t count)
{
    size_t opened = out->len;
    extend(out, LENGTH_SIZE);
    put_array_header(out, type, count);
    return opened;
}

void wire_close_array(GString *out, size_t opened)
{
    write_int32(out->str + opened, (int32_t)(out->len - opened - LENGTH_SIZE));
}

void wire_start_copy(GString *out)
{
    static const char signature_and_flags[19] = "PGCOPY\n\377\r\n";
    g_string_append_len(out, signature_and_flags, sizeof signature_and_flags);
}

void wire_start_row(GString *out, int16_t columns)
{
    memcpy(extend(out, sizeof columns), &(gint16){GINT16_TO_BE(columns)}, sizeof columns);
}

void wire_end_copy(GString *out)
{
    wire_start_row(out, -1);
}

const char *wire_text(const PGresult *result, int row, int column)
{
    return PQgetisnull(result, row, column) ? NULL : PQgetvalue(result, row, column);
}

int64_t wire_integer(const PGresult *result, int row, int column, int64_t absent)
{
    const char *cell = PQgetvalue(result, row, column);
    switch (PQgetlength(result, row, column)) {
    case sizeof(int64_t):
        return read_int64(cell);
    case sizeof(int32_t):
        return read_int32(cell);
    case sizeof(char):
        return *cell;
    default:
        return absent;
    }
}

double wire_float8(const PGresult *result, int row, int column)
{
    int64_t absent = (union float_bits){.number = NAN}.bits;
    return (union float_bits){.bits = wire_integer(result, row, column, absent)}.number;
}

struct wire_array wire_array(const PGresult *result, int row, int column)
{
    char *cell = PQgetvalue(result, row, column);
    if (PQgetlength(result, row, column) < ARRAY_HEADER_SIZE)
        return (struct wire_array){0};
    return (struct wire_array){cell + ARRAY_HEADER_SIZE, (size_t)read_int32(cell + ARRAY_COUNT_AT)};
}

const char *wire_next_text(struct wire_array *array)
{
    char *text = array->next;
    int32_t length = read_int32(text);

    array->next += LENGTH_SIZE + MAX(length, 0);
    if (length < 0)
        return NULL;
    memmove(text, text + LENGTH_SIZE, (size_t)length);
    text[length] = '\0';
    return text;
}

int32_t wire_next_int4(struct wire_array *array)
{
    array->next += LENGTH_SIZE + sizeof(int32_t);
    return read_int32(array->next - sizeof(int32_t));
}

double wire_next_float8(struct wire_array *array)
{
    array->next += LENGTH_SIZE + sizeof(int64_t);
    return (union float_bits){.bits = read_int64(array->next - sizeof(int64_t))}.number;
}
