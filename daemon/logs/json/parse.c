/* Successive records mostly have the same members, so each is written over the one before: that
 * spares jansson nearly all its hashing and allocation. Functions here take the old value in *slot
 * and leave either that, updated, or a new reference that the caller must put in its place. */
#include "daemon/logs/json/parse.h"

#include <inttypes.h>
#include <string.h>

#include "daemon/logs/json/parse_token.h"
#include "daemon/logs/limits.h"

/* Roughly what jansson spends, in bytes. */
enum { VALUE_COST = 64, MEMBER_COST = 80, CONTAINER_COST = 192 };

static const struct shape whole = {.whole = true};

static bool parse_value(struct parser *parser, const struct shape *shape, json_t **slot);

static inline void count_memory(struct parser *parser, size_t bytes)
{
    parser->kept_bytes += bytes;
    if (parser->kept_bytes > parser->most_kept_bytes && !parser->flaw.kind)
        error_set(&parser->flaw, ERR_LIMIT,
                  "the record is too large: without its transcript it takes over %d MiB of memory",
                  LIMIT_KEPT_BYTES / MIB);
}

static bool reusable(const json_t *old, json_type type)
{
    return old && json_typeof(old) == type && old->refcount == 1;
}

static inline void keep_text(struct parser *parser, const struct lexed_text *text, json_t **slot)
{
    count_memory(parser, VALUE_COST + text->length);
    if (text->bad_encoding)
        error_set(&parser->flaw, ERR_INPUT, "the text is not UTF-8; save the file as UTF-8");
    if (!reusable(*slot, JSON_STRING))
        *slot = json_stringn_nocheck(text->bytes, text->length);
    else if (json_string_length(*slot) != text->length ||
             !same_bytes(json_string_value(*slot), text->bytes, text->length))
        json_string_setn_nocheck(*slot, text->bytes, text->length);
}

static bool parse_string(struct parser *parser, const struct shape *shape, json_t **slot)
{
    struct lexer *lexer = &parser->lexer;
    struct lexed_text text = {""};
    bool has_text = shape && (shape->whole || !shape->type_only);

    const struct shape *kept = !has_text ? NULL : shape->whole ? &whole : shape;

    if (kept && (!kept->head || kept->head >= LEXER_SHORT) && lexer_short_string(lexer, &text)) {
        if (lexer->hashing)
            lexer_hash(lexer, text.bytes, text.length);
    } else if (!lexer_string(lexer, kept, &text)) {
        return expected(parser, "a closing quote");
    }
    if (shape)
        keep_text(parser, &text, slot);
    return true;
}

static bool parse_number(struct parser *parser, const struct shape *shape, json_t **slot)
{
    struct lexed_number number;

    if (!lexer_number(&parser->lexer, shape ? &number : NULL))
        return expected(parser, "a value");
    if (!shape)
        return true;
    count_memory(parser, VALUE_COST);
    if (number.kind == LEXED_INTEGER) {
        if (!reusable(*slot, JSON_INTEGER) || json_integer_set(*slot, number.integer) != 0)
            *slot = json_integer(number.integer);
    } else if (number.kind == LEXED_REAL) {
        if (!reusable(*slot, JSON_REAL) || json_real_set(*slot, number.real) != 0)
            *slot = json_real(number.real);
    } else if (number.kind == LEXED_DIGITS) {
        keep_text(parser, &number.digits, slot);
    } else {
        parser->lexer.mended |= !shape->type_only;
        *slot = json_null();
    }
    return true;
}

static bool parse_word(struct parser *parser, const char *word, json_t *meaning, json_t **slot)
{
    if (!lexer_word(&parser->lexer, word))
        return expected(parser, "a value");
    if (parser->lexer.hashing && !json_is_null(meaning))
        lexer_hash(&parser->lexer, word, 1);
    if (slot) {
        count_memory(parser, sizeof(json_t *));
        *slot = meaning;
    }
    return true;
}

/* Like parse_value, for a slot that is a reference of the caller's own. */
static bool parse_owned(struct parser *parser, const struct shape *shape, json_t **owned)
{
    json_t *old = *owned;
    bool parsed = parse_value(parser, shape, owned);
    if (*owned != old)
        json_decref(old);
    return parsed;
}

/* An array or object that is being filled. */
struct container {
    const struct shape *shape; /* NULL when it is skipped */
    json_t *value;
    size_t count;
    void *stale;    /* the first member left from the previous record */
    json_t *handed; /* the latest record of an `each` path */
};

/* key_at is where the member's name is in parser->keys, or negative for an element. */
static bool hand_over(struct parser *parser, struct container *list, const struct shape *shape,
                      ssize_t key_at)
{
    size_t kept_before = parser->kept_bytes, copied_before = parser->copied_bytes;
    lexer_skip_space(&parser->lexer);
    struct record record = {
        .line = parser->lexer.line, .list = list->shape->key ?: "", .document = parser->document};

    if (!parse_owned(parser, shape, &list->handed))
        return false;
    const struct error *flaw = parser->flaw.kind ? &parser->flaw : NULL;
    record.value = flaw ? NULL : list->handed;
    record.key = key_at < 0 ? NULL : parser->keys->str + key_at;
    bool go_on = parser->settings.each(parser->settings.context, &record, flaw);

    bool reader_kept_it = !flaw && list->handed->refcount > 1 && list->handed->refcount != SIZE_MAX;
    if (!reader_kept_it)
        parser->kept_bytes = kept_before;
    parser->copied_bytes = copied_before;
    parser->flaw.kind = ERR_NONE;
    return go_on;
}

static bool parse_element(struct parser *parser, struct container *array)
{
    const struct shape *shape = array->shape;
    if (shape && !parser->flaw.kind && !(shape->first_only && array->count))
        shape = shape->whole ? &whole : shape->elements;
    else
        shape = NULL;
    if (!shape)
        return parse_value(parser, NULL, NULL);
    if (array->shape->each)
        return hand_over(parser, array, shape, -1);

    json_t *old = json_array_get(array->value, array->count), *value = old;
    bool parsed = parse_value(parser, shape, &value);
    if (value != old && old)
        json_array_set_new(array->value, array->count, value);
    else if (value != old)
        json_array_append_new(array->value, value);
    array->count += parsed || value != old;
    return parsed;
}

static const struct shape *member_shape(const struct shape *object, const struct lexed_text *key)
{
    const struct shape *member = object->buckets[shape_bucket(key->bytes, key->length)];

    for (; member; member = member->next_in_bucket) {
        if (member->key_length != key->length)
            continue;
        if (same_bytes(member->key, key->bytes, key->length) ||
            (object->any_case && g_ascii_strncasecmp(member->key, key->bytes, key->length) == 0))
            return member;
    }
    return object->other_members;
}

static void drop_stale(struct container *object)
{
    while (object->stale) {
        const char *key = json_object_iter_key(object->stale);
        object->stale = json_object_iter_next(object->value, object->stale);
        json_object_del(object->value, key);
    }
}

/* The previous record's value for the member, if that came next there too. */
static inline json_t *stale_value(struct container *object, const char *key)
{
    if (object->stale && strcmp(json_object_iter_key(object->stale), key) == 0)
        return json_object_iter_value(object->stale);
    drop_stale(object);
    return NULL;
}

static inline void put_member(struct container *object, const char *key, const json_t *old,
                              json_t *value)
{
    if (!old) {
        json_object_set_new_nocheck(object->value, key, value);
        return;
    }
    if (value != old)
        json_object_iter_set_new(object->value, object->stale, value);
    object->stale = json_object_iter_next(object->value, object->stale);
}

/* Its name is the shape's, or else is at key_at in parser->keys. */
static inline bool keep_member(struct parser *parser, struct container *object,
                               const struct shape *shape, size_t key_at)
{
    size_t length = shape->key ? shape->key_length : parser->keys->len - key_at - 1;
    json_t *old = stale_value(object, shape->key ? shape->key : parser->keys->str + key_at);
    json_t *value = old;

    count_memory(parser, MEMBER_COST + length);
    bool parsed = parse_value(parser, shape, &value);
    if (parsed || value != old)
        put_member(object, shape->key ? shape->key : parser->keys->str + key_at, old, value);
    return parsed;
}

static bool keep_hashed_member(struct parser *parser, struct container *object,
                               const struct shape *shape)
{
    struct lexer *lexer = &parser->lexer;
    char digest[17];

    lexer->hashing = true;
    lexer->hash = lexer->hash_seed = 0;
    bool parsed = keep_member(parser, object, shape, 0);
    lexer->hashing = false;

    g_snprintf(digest, sizeof digest, "%016" PRIx64, lexer->hash);
    json_t *old = stale_value(object, shape->hash_key);
    put_member(object, shape->hash_key, old, json_string_nocheck(digest));
    return parsed;
}

struct text_stream {
    struct stream stream; /* first, so that a stream can be cast to this */
    const char *at;
    size_t left;
};

static bool read_text(struct stream *stream, char *buffer, size_t size, size_t *got,
                      struct error *err)
{
    struct text_stream *text = (struct text_stream *)stream;

    (void)err;
    *got = MIN(size, text->left);
    memcpy(buffer, text->at, *got);
    text->at += *got;
    text->left -= *got;
    return true;
}

/* Like parse_value. Fails when the record's copies would take too much memory. */
static bool parse_copy(struct parser *outer, const GString *bytes, const struct shape *shape,
                       json_t **slot)
{
    struct text_stream text = {{read_text}, bytes->str, bytes->len};
    struct parser parser;

    parser_init(&parser, &text.stream, &(struct scan_settings){.shape = shape});
    parser.most_kept_bytes = LIMIT_COPIED_BYTES - outer->copied_bytes;
    parser.lexer.reads_copy = true;
    bool parsed = parse_value(&parser, shape, slot) && !parser.flaw.kind;
    outer->copied_bytes += parsed ? parser.kept_bytes : 0;
    parser_clear(&parser);
    return parsed;
}

static bool keep_copied_member(struct parser *parser, struct container *object,
                               const struct shape *shape)
{
    lexer_start_copy(&parser->lexer);
    bool parsed = shape->hash_key ? keep_hashed_member(parser, object, shape)
                                  : keep_member(parser, object, shape, 0);
    g_autoptr(GString) bytes = lexer_end_copy(&parser->lexer);
    json_t *old = stale_value(object, shape->copy->key), *copy = old;
    bool copied = parsed && bytes && parse_copy(parser, bytes, shape->copy, &copy);

    parser->dropped_copy |= parsed && !copied;
    if (copied)
        put_member(object, shape->copy->key, old, copy);
    else if (copy != old)
        json_decref(copy);
    return parsed;
}

__attribute__((always_inline)) static inline bool
parse_key(struct parser *parser, const struct shape *object, const struct shape **member)
{
    struct lexer *lexer = &parser->lexer;
    struct lexed_text key;

    if (next_token(parser) != '"')
        return expected(parser, "a name in double quotes");
    if (!lexer_short_string(lexer, &key) && !lexer_name(lexer, object ? &whole : NULL, &key))
        return expected(parser, "a closing quote");

    *member = !object ? NULL : object->whole ? &whole : member_shape(object, &key);
    if (*member && (!(*member)->key || object->each)) {
        g_string_append_len(parser->keys, key.bytes, key.length);
        g_string_append_c(parser->keys, '\0');
    }
    if (next_token(parser) != ':')
        return expected(parser, "':'");
    lexer->at++;
    return true;
}

static bool parse_member(struct parser *parser, struct container *object)
{
    const struct shape *shape = NULL;
    size_t key_at = parser->keys->len;
    bool parsed;
    bool wanted = object->shape && !parser->flaw.kind &&
                  (!object->shape->most_members || object->count++ < object->shape->most_members);

    if (!parse_key(parser, wanted ? object->shape : NULL, &shape))
        return false;
    if (!wanted || !shape)
        parsed = parse_value(parser, NULL, NULL);
    else if (object->shape->each)
        parsed = hand_over(parser, object, shape, key_at);
    else if (shape->copy && !parser->lexer.copy_from)
        parsed = keep_copied_member(parser, object, shape);
    else if (shape->hash_key)
        parsed = keep_hashed_member(parser, object, shape);
    else
        parsed = keep_member(parser, object, shape, key_at);
    parser->keys->len = key_at;
    return parsed;
}

static bool parse_items(struct parser *parser, struct container *container, char closer)
{
    struct lexer *lexer = &parser->lexer;
    uint64_t seed = lexer->hash_seed;

    lexer->at++;
    char token = next_token(parser);
    for (uint64_t index = 1; token != closer; index++) {
        if (!token)
            return expected(parser, closer == '}' ? "'}'" : "']'");
        if (closer == ']')
            lexer->hash_seed = seed * 1000003 + index;
        if (!(closer == '}' ? parse_member : parse_element)(parser, container))
            return false;
        if (!pass_comma(parser, closer, &token))
            return false;
    }
    lexer->at++;
    lexer->hash_seed = seed;
    return true;
}

/* Like parse_items with no shape, and much quicker: most of a log goes through here. */
static bool skip_items(struct parser *parser, char closer)
{
    struct lexer *lexer = &parser->lexer;
    struct lexed_text text;
    const struct shape *none;

    lexer->at++;
    for (char token = next_token(parser); token != closer;) {
        if (!token)
            return expected(parser, closer == '}' ? "'}'" : "']'");
        if (closer == '}' && !parse_key(parser, NULL, &none))
            return false;
        if (!(next_token(parser) == '"' && lexer_short_string(lexer, &text)) &&
            !parse_value(parser, NULL, NULL))
            return false;
        if (!pass_comma(parser, closer, &token))
            return false;
    }
    lexer->at++;
    return true;
}

static bool parse_container(struct parser *parser, const struct shape *shape, json_t **slot,
                            json_type type)
{
    struct container container = {.shape = shape};
    bool is_object = type == JSON_OBJECT;

    if (parser->depth >= LIMIT_NESTING)
        return error_set(&parser->fault, ERR_LIMIT, "nested more than %d levels deep",
                         LIMIT_NESTING);
    if (shape) {
        count_memory(parser, CONTAINER_COST);
        if (!reusable(*slot, type))
            *slot = is_object ? json_object() : json_array();
        container.value = *slot;
        container.stale = json_object_iter(*slot);
        if (parser->depth == 0)
            parser->document = *slot;
    }
    parser->depth++;
    char closer = is_object ? '}' : ']';
    bool parsed = shape || parser->lexer.hashing ? parse_items(parser, &container, closer)
                                                 : skip_items(parser, closer);
    parser->depth--;
    if (shape) {
        drop_stale(&container);
        for (size_t size = json_array_size(*slot); size > container.count; size--)
            json_array_remove(*slot, size - 1);
        json_decref(container.handed);
    }
    return parsed;
}

/* With no shape the value is only passed over, and there is no slot. */
static bool parse_value(struct parser *parser, const struct shape *shape, json_t **slot)
{
    if (shape && shape->same_as)
        shape = shape->same_as;
    switch (next_token(parser)) {
    case '"':
        return parse_string(parser, shape, slot);
    case '{':
        return parse_container(parser, shape, slot, JSON_OBJECT);
    case '[':
        return parse_container(parser, shape, slot, JSON_ARRAY);
    case 't':
        return parse_word(parser, "true", json_true(), slot);
    case 'f':
        return parse_word(parser, "false", json_false(), slot);
    case 'n':
        return parse_word(parser, "null", json_null(), slot);
    case '\0':
        return expected(parser, "a value");
    default:
        return parse_number(parser, shape, slot);
    }
}

void parser_init(struct parser *parser, struct stream *stream, const struct scan_settings *settings)
{
    *parser = (struct parser){.settings = *settings,
                              .keys = g_string_new(NULL),
                              .most_kept_bytes = LIMIT_KEPT_BYTES,
                              .record_indent = -1};
    lexer_init(&parser->lexer, stream, settings);
}

void parser_clear(struct parser *parser)
{
    lexer_clear(&parser->lexer);
    g_string_free(parser->keys, TRUE);
}

bool parse_record(struct parser *parser, json_t **value)
{
    if (parser->settings.shape->streams) { /* the each function must not see an older header */
        json_decref(*value);
        *value = NULL;
    }
    parser->depth = 0;
    parser->kept_bytes = parser->copied_bytes = 0;
    parser->keys->len = 0;
    parser->flaw.kind = parser->fault.kind = ERR_NONE;
    return parse_owned(parser, parser->settings.shape, value);
}
