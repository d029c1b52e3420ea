#include "daemon/analysis/stored/codec.h"

#include <string.h>

#include "daemon/base/texts.h"

/* PostgreSQL's fixed numbers for its own types. It takes the two for records for any composite. */
enum type {
    TYPE_BOOL = 16,
    TYPE_INT8 = 20,
    TYPE_TEXT = 25,
    TYPE_JSON = 114,
    TYPE_FLOAT8 = 701,
    TYPE_TEXT_ARRAY = 1009,
    TYPE_RECORD = 2249,
    TYPE_RECORD_ARRAY = 2287,
};

enum { WORD = 4, ARRAY_COUNT_AT = 3 * WORD };
#define NO_VALUE UINT32_MAX

struct span {
    const char *bytes; /* NULL for SQL's NULL */
    size_t size;
};

static void put_word(GString *out, uint32_t word)
{
    g_string_append_len(out, (const char *)&(uint32_t){GUINT32_TO_BE(word)}, WORD);
}

static void patch_word(GString *out, size_t at, size_t word)
{
    memcpy(out->str + at, &(uint32_t){GUINT32_TO_BE(word)}, WORD);
}

static void put(struct codec *c, enum type type, const void *bytes, size_t size)
{
    c->count++;
    if (!c->is_array)
        put_word(c->out, type);
    put_word(c->out, bytes ? size : NO_VALUE);
    if (bytes)
        g_string_append_len(c->out, bytes, (gssize)size);
}

static const char *take_bytes(struct codec *c, size_t size)
{
    *c->failed |= size > (size_t)(c->end - c->at);
    if (*c->failed)
        return NULL;
    c->at += size;
    return c->at - size;
}

static uint32_t take_word(struct codec *c)
{
    uint32_t word = 0;
    const char *bytes = take_bytes(c, WORD);
    if (bytes)
        memcpy(&word, bytes, WORD);
    return GUINT32_FROM_BE(word);
}

static struct span take(struct codec *c)
{
    if (!c->at)
        return (struct span){0};
    if (!c->is_array)
        take_word(c);
    uint32_t size = take_word(c);
    const char *bytes = size == NO_VALUE ? NULL : take_bytes(c, size);
    return (struct span){bytes, bytes ? size : 0};
}

/* Of any width up to eight bytes. */
static uint64_t bits_of(struct span span)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < span.size; i++)
        bits = bits << 8 | (unsigned char)span.bytes[i];
    return bits;
}

static struct codec start_writing(GString *out, enum type element)
{
    struct codec c = {out, out->len, .is_array = element != 0};
    /* dimensions, flags, element type, length, lower bound */
    const uint32_t array_header[] = {1, 0, element, 0, 1};
    for (size_t i = 0; i < (c.is_array ? G_N_ELEMENTS(array_header) : 1); i++)
        put_word(out, array_header[i]);
    return c;
}

static struct codec start_reading(const struct codec *outer, struct span span, bool is_array)
{
    struct codec c = {.arena = outer->arena, .is_array = is_array, .failed = outer->failed};
    if (!span.bytes)
        return c;
    c.at = span.bytes;
    c.end = span.bytes + span.size;
    bool is_empty = take_word(&c) == 0;
    if (is_array)
        take_bytes(&c, ARRAY_COUNT_AT - WORD);
    if (is_array && !is_empty) {
        c.count = take_word(&c);
        take_word(&c);
        c.count = MIN(c.count, span.size / WORD);
    }
    return c;
}

/* With no element type it opens a row. */
static struct codec open_member(struct codec *outer, enum type type, enum type element)
{
    if (codec_is_reading(outer))
        return start_reading(outer, take(outer), element != 0);
    put(outer, type, "", 0);
    return start_writing(outer->out, element);
}

void codec_close(struct codec *c)
{
    if (codec_is_reading(c)) {
        *c->failed |= c->at != c->end;
        return;
    }
    patch_word(c->out, c->start + (c->is_array ? ARRAY_COUNT_AT : 0), c->count);
    if (c->start > 0)
        patch_word(c->out, c->start - WORD, c->out->len - c->start);
}

GBytes *codec_encode(codec_layout *layout, const void *item)
{
    struct codec row = start_writing(g_string_new(NULL), 0);
    layout(&row, (void *)item);
    codec_close(&row);
    return g_string_free_to_bytes(row.out);
}

bool codec_decode(codec_layout *layout, void *item, GBytes *bytes, struct arena *arena,
                  struct error *err)
{
    bool failed = false;
    struct span span = {0};
    if (bytes && g_bytes_get_size(bytes) > 0)
        span.bytes = g_bytes_get_data(bytes, &span.size);
    struct codec row =
        start_reading(&(struct codec){.arena = arena, .failed = &failed}, span, false);
    layout(&row, item);
    codec_close(&row);
    return !failed || error_set(err, ERR_DATABASE, "the stored figures are damaged");
}

void codec_keep(codec_layout *layout, void *item, struct arena *arena)
{
    g_autoptr(GBytes) bytes = codec_encode(layout, item);
    struct error err;
    if (!codec_decode(layout, item, bytes, arena, &err))
        g_error("a layout does not read what it writes");
}

void codec_bool(struct codec *row, bool *value)
{
    if (codec_is_reading(row))
        *value = bits_of(take(row)) != 0;
    else
        put(row, TYPE_BOOL, &(char){*value}, 1);
}

void codec_integer(struct codec *row, int64_t *value)
{
    if (codec_is_reading(row))
        *value = (int64_t)bits_of(take(row));
    else
        put(row, TYPE_INT8, &(gint64){GINT64_TO_BE(*value)}, sizeof *value);
}

void codec_count(struct codec *row, size_t *value)
{
    if (codec_is_reading(row))
        *value = bits_of(take(row));
    else
        codec_integer(row, &(int64_t){(int64_t)*value});
}

/* What the number reads back as from JSON. A division of two exact numbers rounds as strtod does,
 * and spares nearly all figures the slow way through text. */
static double with_15_digits(double real)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    double scale = 1;

    while (scale < 1e22 && fabs(real) * scale < 1e14)
        scale *= 10;
    double digits = round(real * scale), rest = fma(real, scale, -digits);
    if (real == 0 || (fabs(real) * scale >= 1e14 && fabs(digits) < 1e15 && fabs(rest) < 0.5))
        return digits / scale;
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", real), NULL);
}

void codec_real(struct codec *row, double *value)
{
    union {
        double real;
        uint64_t bits;
    } number;

    if (codec_is_reading(row)) {
        struct span span = take(row);
        number.bits = bits_of(span);
        *value = span.bytes ? number.real : NAN;
        return;
    }
    number.real = isfinite(*value) ? with_15_digits(*value) : NAN;
    put(row, TYPE_FLOAT8, isfinite(number.real) ? &(guint64){GUINT64_TO_BE(number.bits)} : NULL,
        sizeof number);
}

void codec_text(struct codec *row, const char **value)
{
    if (!codec_is_reading(row)) {
        put(row, TYPE_TEXT, *value, *value ? strlen(*value) : 0);
        return;
    }
    struct span span = take(row);
    g_autofree char *text = g_strndup(span.bytes, span.size);
    *value = arena_text(row->arena, text);
}

void codec_enum(struct codec *row, unsigned *value, const char *const *names)
{
    const char *name = codec_is_reading(row) ? NULL : names[*value];
    codec_text(row, &name);
    if (!codec_is_reading(row))
        return;
    *value = 0;
    for (unsigned i = 0; names[i]; i++) {
        if (g_strcmp0(name, names[i]) == 0)
            *value = i;
    }
}

void codec_json(struct codec *row, const json_t **value)
{
    if (codec_is_reading(row)) {
        struct span span = take(row);
        *value =
            span.bytes ? arena_json(row->arena, json_loadb(span.bytes, span.size, 0, NULL)) : NULL;
        return;
    }
    g_autofree char *text = *value ? json_to_text(*value) : NULL;
    put(row, TYPE_JSON, text, text ? strlen(text) : 0);
}

void codec_texts(struct codec *row, const char *const **value)
{
    struct codec array = open_member(row, TYPE_TEXT_ARRAY, TYPE_TEXT);
    size_t count = codec_is_reading(row) ? array.count : texts_count(*value);

    if (codec_is_reading(row))
        *value = ARENA_ARRAY(row->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        codec_text(&array, (const char **)*value + i);
    codec_close(&array);
}

void codec_row(struct codec *row, codec_layout *layout, void *item)
{
    struct codec inner = open_member(row, TYPE_RECORD, 0);
    layout(&inner, item);
    codec_close(&inner);
}

struct codec codec_open_rows(struct codec *row)
{
    return open_member(row, TYPE_RECORD_ARRAY, TYPE_RECORD);
}

void codec_rows(struct codec *row, codec_layout *layout, void **items, size_t *count,
                size_t item_size)
{
    struct codec array = codec_open_rows(row);
    if (codec_is_reading(row)) {
        *count = array.count;
        *items = arena_array(row->arena, *count, item_size);
    }
    for (size_t i = 0; i < *count; i++)
        codec_row(&array, layout, (char *)*items + i * item_size);
    codec_close(&array);
}
