#include "daemon/logs/formats/otlp/protobuf.h"

#include <string.h>

#include "daemon/logs/limits.h"

enum { MOST_NESTING = 100, MOST_VALUES = 200000, MOST_RESOURCE_BYTES = 64 * MIB };
enum { TRACE_ID_BYTES = 16, FRAME_BYTES = 4, LONGEST_VARINT = 10, CHUNK_BYTES = 1 << 16 };
enum wire_type { VARINT = 0, FIXED64 = 1, SIZED = 2, FIXED32 = 5 };

#define TAG(number, type) ((number) << 3 | (type))

/* The fields that lead from a request to a trace's id. */
enum {
    RESOURCE_SPANS = TAG(1, SIZED),
    RESOURCE = TAG(1, SIZED),
    SCOPE_SPANS = TAG(2, SIZED),
    SPANS = TAG(2, SIZED),
    TRACE_ID = TAG(1, SIZED),
};

struct bytes {
    const guint8 *at;
    size_t size;
};

struct wire_field {
    uint64_t tag, number; /* a sized field's number is the size that it states */
    struct bytes bytes;   /* of a sized field, as far as they are there */
};

/* The fields of opentelemetry/proto/trace/v1/trace.proto that are read. Each list ends in zeros. */
struct member {
    uint64_t tag;
    const char *name;
    enum { TEXT, HEX, BOOLEAN, INTEGER, REAL, MESSAGE, MESSAGES } kind;
    const struct member *members;
};

static const struct member any_value[7];
static const struct member key_value[] = {
    {TAG(1, SIZED), "key", TEXT}, {TAG(2, SIZED), "value", MESSAGE, any_value}, {0}};
static const struct member array_value[] = {{TAG(1, SIZED), "values", MESSAGES, any_value}, {0}};
static const struct member key_values[] = {{TAG(1, SIZED), "values", MESSAGES, key_value}, {0}};
static const struct member any_value[7] = {{TAG(1, SIZED), "stringValue", TEXT},
                                           {TAG(2, VARINT), "boolValue", BOOLEAN},
                                           {TAG(3, VARINT), "intValue", INTEGER},
                                           {TAG(4, FIXED64), "doubleValue", REAL},
                                           {TAG(5, SIZED), "arrayValue", MESSAGE, array_value},
                                           {TAG(6, SIZED), "kvlistValue", MESSAGE, key_values}};
static const struct member resource_members[] = {{TAG(1, SIZED), "attributes", MESSAGES, key_value},
                                                 {0}};
static const struct member event_members[] = {
    {TAG(2, SIZED), "name", TEXT}, {TAG(3, SIZED), "attributes", MESSAGES, key_value}, {0}};
static const struct member status_members[] = {{TAG(3, VARINT), "code", INTEGER}, {0}};
static const struct member span_members[] = {{TRACE_ID, "traceId", HEX},
                                             {TAG(2, SIZED), "spanId", HEX},
                                             {TAG(4, SIZED), "parentSpanId", HEX},
                                             {TAG(5, SIZED), "name", TEXT},
                                             {TAG(7, FIXED64), "startTimeUnixNano", INTEGER},
                                             {TAG(8, FIXED64), "endTimeUnixNano", INTEGER},
                                             {TAG(9, SIZED), "attributes", MESSAGES, key_value},
                                             {TAG(11, SIZED), "events", MESSAGES, event_members},
                                             {TAG(15, SIZED), "status", MESSAGE, status_members},
                                             {0}};

static struct bytes take(struct bytes *from, uint64_t size)
{
    struct bytes taken = {from->at, MIN(size, from->size)};
    *from = (struct bytes){from->at + taken.size, from->size - taken.size};
    return taken;
}

static bool take_varint(struct bytes *from, uint64_t *number)
{
    *number = 0;
    for (int i = 0; i < LONGEST_VARINT && from->size; i++) {
        guint8 byte = *take(from, 1).at;
        *number |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static bool take_fixed(struct bytes *from, size_t size, uint64_t *number)
{
    struct bytes taken = take(from, size);

    for (size_t i = 0; i < taken.size; i++)
        *number |= (uint64_t)taken.at[i] << 8 * i;
    return taken.size == size;
}

/* False when it is damaged or not whole. */
static bool take_field(struct bytes *from, struct wire_field *field)
{
    *field = (struct wire_field){.bytes = {from->at}};
    if (!take_varint(from, &field->tag) || field->tag < TAG(1, 0))
        return false;
    switch (field->tag & 7) {
    case VARINT:
        return take_varint(from, &field->number);
    case FIXED64:
        return take_fixed(from, sizeof(uint64_t), &field->number);
    case FIXED32:
        return take_fixed(from, sizeof(uint32_t), &field->number);
    case SIZED:
        if (!take_varint(from, &field->number))
            return false;
        field->bytes = take(from, field->number);
        return field->bytes.size == field->number;
    default:
        return false;
    }
}

/* What there is of the first field with this tag. */
static struct bytes find_field(struct bytes message, uint64_t tag)
{
    struct wire_field field;

    while (take_field(&message, &field) && field.tag != tag)
        continue;
    return field.tag == tag ? field.bytes : take(&message, 0);
}

/* No request begins as a size below 128 MiB does. */
static bool is_frame(guint8 first)
{
    return first < TAG(1, 0);
}

bool protobuf_recognises(const struct source_start *start)
{
    struct bytes bytes = {(const guint8 *)start->head, start->head_size};

    if (bytes.size && is_frame(*bytes.at))
        take(&bytes, FRAME_BYTES);
    if (!bytes.size || *bytes.at != RESOURCE_SPANS)
        return false;
    struct bytes scope = find_field(find_field(bytes, RESOURCE_SPANS), SCOPE_SPANS);
    return find_field(find_field(scope, SPANS), TRACE_ID).size == TRACE_ID_BYTES;
}

struct decoder {
    struct stream *stream;
    span_handler *handle;
    void *context;
    size_t values; /* of the span or resource in hand */
    bool stopped;
    struct error *err;
};

static bool damaged(struct decoder *decoder)
{
    return error_set(decoder->err, ERR_INPUT, "it is not a request of OTLP spans, or is damaged");
}

static json_t *scalar_new(const struct member *member, const struct wire_field *field)
{
    double real;

    if (member->kind == BOOLEAN)
        return json_boolean(field->number);
    if (member->kind == INTEGER)
        return json_integer((json_int_t)field->number);
    if (member->kind == REAL) {
        memcpy(&real, &field->number, sizeof real);
        return json_number_or_null(real);
    }
    if (member->kind == TEXT) {
        g_autofree char *text =
            g_utf8_make_valid((const char *)field->bytes.at, (gssize)field->bytes.size);
        return json_string(text);
    }
    g_autoptr(GString) hex = g_string_new(NULL);
    for (size_t i = 0; i < MIN(field->bytes.size, TRACE_ID_BYTES + 1); i++)
        g_string_append_printf(hex, "%02x", field->bytes.at[i]);
    return json_string(hex->str);
}

static bool decode(struct decoder *decoder, struct bytes bytes, const struct member *members,
                   json_t *object, int depth)
{
    struct wire_field field;

    if (depth > MOST_NESTING)
        return error_set(decoder->err, ERR_LIMIT, "a span is nested over %d levels deep",
                         MOST_NESTING);
    while (bytes.size) {
        const struct member *member = members;
        if (!take_field(&bytes, &field))
            return damaged(decoder);
        while (member->tag && member->tag != field.tag)
            member++;
        if (!member->tag)
            continue;
        if (++decoder->values > MOST_VALUES)
            return error_set(decoder->err, ERR_LIMIT, "a span has over %d values", MOST_VALUES);
        json_auto_t *value = member->members ? json_object() : scalar_new(member, &field);
        if (member->members && !decode(decoder, field.bytes, member->members, value, depth + 1))
            return false;
        if (member->kind == MESSAGES)
            json_array_append(json_array_at(object, member->name), value);
        else
            json_object_set(object, member->name, value);
    }
    return true;
}

static bool read_scope(struct decoder *decoder, struct bytes bytes, const json_t *resource)
{
    struct wire_field field;

    while (bytes.size && !decoder->stopped) {
        if (!take_field(&bytes, &field))
            return damaged(decoder);
        if (field.tag != SPANS)
            continue;
        json_auto_t *span = json_object();
        decoder->values = 0;
        if (!decode(decoder, field.bytes, span_members, span, 0))
            return false;
        decoder->stopped = !decoder->handle(resource, span, decoder->context);
    }
    return true;
}

static bool read_resource(struct decoder *decoder, struct bytes bytes)
{
    json_auto_t *resource = json_object();
    struct wire_field field;

    decoder->values = 0;
    if (!decode(decoder, find_field(bytes, RESOURCE), resource_members, resource, 0))
        return false;
    while (bytes.size) {
        if (!take_field(&bytes, &field))
            return damaged(decoder);
        if (field.tag == SCOPE_SPANS && !read_scope(decoder, field.bytes, resource))
            return false;
    }
    return true;
}

/* Appends to the buffer, which grows only as the bytes come. */
static bool read_bytes(struct decoder *decoder, GString *buffer, size_t size)
{
    struct stream *stream = decoder->stream;

    for (size_t got; size; size -= got) {
        size_t had = buffer->len, wanted = MIN(size, CHUNK_BYTES);
        g_string_set_size(buffer, had + wanted);
        if (!stream->read(stream, buffer->str + had, wanted, &got, decoder->err))
            return false;
        stream->cut_short = got < wanted;
        if (stream->cut_short)
            return error_set(decoder->err, ERR_INPUT, "it ends in the middle of a request");
    }
    return true;
}

static struct bytes bytes_of(const GString *buffer)
{
    return (struct bytes){(const guint8 *)buffer->str, buffer->len};
}

/* A request is only a list of resources, so a file's frames need not be kept apart. */
static bool read_next(struct decoder *decoder, guint8 first)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    uint64_t size;

    if (is_frame(first))
        return read_bytes(decoder, buffer, FRAME_BYTES - 1);
    if (first != RESOURCE_SPANS)
        return damaged(decoder);
    do {
        if (!read_bytes(decoder, buffer, 1))
            return false;
    } while (buffer->str[buffer->len - 1] & 0x80 && buffer->len < LONGEST_VARINT);
    struct bytes stated = bytes_of(buffer);
    if (!take_varint(&stated, &size))
        return damaged(decoder);
    if (size > MOST_RESOURCE_BYTES)
        return error_set(decoder->err, ERR_LIMIT,
                         "a request's spans take over %d MiB; export fewer at a time",
                         MOST_RESOURCE_BYTES / MIB);
    return read_bytes(decoder, g_string_truncate(buffer, 0), size) &&
           read_resource(decoder, bytes_of(buffer));
}

bool protobuf_read(struct reading *reading, span_handler *handle, void *context, struct error *err)
{
    struct stream *stream = reading_open(reading);
    struct decoder decoder = {stream, handle, context, .err = err};
    bool read = true;
    char first;

    for (size_t got = 1; read && got && !decoder.stopped;)
        read = stream->read(stream, &first, 1, &got, err) &&
               (!got || read_next(&decoder, (guint8)first));
    reading->source.cut_short = stream->cut_short;
    stream_free(stream);
    return read;
}
