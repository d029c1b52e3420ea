/* Strings, which are most of a log: found a block at a time, and decoded only as far as kept. */
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "daemon/logs/json/lexer.h"

enum { BLOCK = 32, REPLACEMENT = 0xfffd, UNICODE_ESCAPE_LENGTH = 6 };
/* Of each end of a copied string. Even if all are \u escapes, they outlast LIMIT_TEXT_BYTES / 2. */
enum { COPIED_END_BYTES = 100000 };

/* One bit for each byte of a block. */
struct marks {
    uint64_t quotes, backslashes, newlines, letters_u, unusual;
};

/* Up to LEXER_REACH bytes of a string, as written. */
struct piece {
    const char *start;
    size_t length;
    bool is_last;
    bool ends_in_backslash; /* so the next piece starts with an escaped byte */
    bool is_ascii;          /* and without NUL */
    bool has_escape, has_unicode_escape;
};

#ifdef __SSE2__
static inline uint64_t bits_of(__m128i low, __m128i high)
{
    return (uint32_t)_mm_movemask_epi8(low) | (uint32_t)_mm_movemask_epi8(high) << 16;
}

static inline uint64_t bits_equal(__m128i low, __m128i high, char byte)
{
    __m128i wanted = _mm_set1_epi8(byte);
    return bits_of(_mm_cmpeq_epi8(low, wanted), _mm_cmpeq_epi8(high, wanted));
}

static inline struct marks mark_block(const char *p)
{
    __m128i low = _mm_loadu_si128((const __m128i *)p);
    __m128i high = _mm_loadu_si128((const __m128i *)p + 1);
    __m128i space = _mm_set1_epi8(' ');
    struct marks marks = {
        .quotes = bits_equal(low, high, '"'),
        .backslashes = bits_equal(low, high, '\\'),
        .unusual = bits_of(_mm_cmplt_epi8(low, space), _mm_cmplt_epi8(high, space)),
    };
    if (marks.unusual)
        marks.newlines = bits_equal(low, high, '\n');
    marks.letters_u = bits_equal(low, high, 'u');
    return marks;
}
#else
static inline struct marks mark_block(const char *p)
{
    struct marks marks = {0};
    for (int i = 0; i < BLOCK; i++) {
        marks.quotes |= (uint64_t)(p[i] == '"') << i;
        marks.backslashes |= (uint64_t)(p[i] == '\\') << i;
        marks.newlines |= (uint64_t)(p[i] == '\n') << i;
        marks.letters_u |= (uint64_t)(p[i] == 'u') << i;
        marks.unusual |= (uint64_t)((signed char)p[i] < ' ') << i;
    }
    return marks;
}
#endif

/* The bytes that follow an odd number of backslashes; bit BLOCK is the next block's first byte.
 * Subtracting a run of backslashes from alternating bits flips them or not, by where it starts. */
static inline uint64_t escaped_bytes(uint64_t backslashes, uint64_t first_is_escaped)
{
    const uint64_t odd = UINT64_C(0xaaaaaaaaaaaaaaaa);
    uint64_t active = backslashes & ~first_is_escaped;
    uint64_t escaping = ((((active << 1) | odd) - active) ^ odd) & active;
    return escaping << 1 | first_is_escaped;
}

/* Moves over the next piece, and the closing quote if it has one. */
__attribute__((always_inline)) static inline bool find_piece(struct lexer *lexer,
                                                             struct piece *piece)
{
    const char *p = lexer->at, *limit = MIN(p + LEXER_REACH, lexer->end);
    uint64_t carry = piece->ends_in_backslash, unusual = 0, escapes = 0, unicode = 0, stops = 0;

    for (; p < limit && !stops; p += BLOCK) {
        struct marks marks = mark_block(p);
        uint64_t escaped = escaped_bytes(marks.backslashes, carry);
        stops = (marks.quotes & ~escaped) | marks.newlines;
        uint64_t inside = (stops - 1) & ~stops;
        unusual |= marks.unusual & inside;
        escapes |= marks.backslashes & inside;
        unicode |= marks.letters_u & escaped & inside;
        carry = escaped >> BLOCK;
    }
    p = stops ? p - BLOCK + __builtin_ctzll(stops) : limit;
    *piece = (struct piece){lexer->at, p - lexer->at, stops != 0,  carry,
                            !unusual,  escapes != 0,  unicode != 0};
    bool closed = stops && *p == '"';
    lexer->at = p + closed;
    return stops ? closed : !lexer_at_end(lexer);
}

static int32_t hex_at(const char *p, const char *end)
{
    int32_t value = 0;
    if (end - p < UNICODE_ESCAPE_LENGTH || p[0] != '\\' || p[1] != 'u')
        return -1;
    for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++) {
        int digit = g_ascii_xdigit_value(p[i]);
        if (digit < 0)
            return -1;
        value = value * 16 + digit;
    }
    return value;
}

/* The character of the \u escape or pair at *p, which moves past it; 0 if text cannot hold it. */
static gunichar take_unicode(const char **p, const char *end)
{
    int32_t first = hex_at(*p, end);
    *p += first < 0 ? 2 : UNICODE_ESCAPE_LENGTH;
    if (first < 0xd800 || first > 0xdfff)
        return MAX(first, 0);
    int32_t second = hex_at(*p, end);
    if (first > 0xdbff || second < 0xdc00 || second > 0xdfff)
        return 0;
    *p += UNICODE_ESCAPE_LENGTH;
    return 0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00);
}

/* Writes what the escape at *p stands for, never longer than it, or than 3 bytes. */
static char *put_escape(char *out, const char **p, const char *end, bool *mended)
{
    static const char meanings[128] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                       ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    unsigned char letter = (*p)[1];
    if (letter == 'u') {
        gunichar character = take_unicode(p, end);
        *mended |= !character;
        return out + g_unichar_to_utf8(character ? character : REPLACEMENT, out);
    }
    bool known = letter < sizeof meanings && meanings[letter];
    *out = known ? meanings[letter] : '\\'; /* as in a Windows path typed by hand */
    *p += known ? 2 : 1;
    return out + 1;
}

/* Appends the text that length bytes stand for, less an escape that they cut in two. */
static bool decode(GString *text, const char *p, size_t length)
{
    const char *end = p + length;
    size_t before = text->len;
    bool mended = false;
    g_string_set_size(text, before + length + length / 2);

    char *out = text->str + before;
    while (p < end) {
        out = lexer_copy_plain(out, &p, end);
        if (*p != '\\')
            *out++ = *p++;
        else if (end - p >= 2)
            out = put_escape(out, &p, end, &mended);
        else
            break;
    }
    g_string_truncate(text, out - text->str);
    return mended;
}

/* Python writes \u00e9 where jq writes the letter itself, and both must hash alike. */
static void hash_piece(struct lexer *lexer, const struct piece *piece)
{
    if (!piece->has_unicode_escape) {
        lexer_hash(lexer, piece->start, piece->length);
        return;
    }
    const char *p = piece->start, *end = p + piece->length, *escape;
    GString *plain = g_string_truncate(lexer->scratch, 0);
    while ((escape = memchr(p, '\\', end - p)) && end - escape >= 2) {
        bool is_letter = hex_at(escape, end) >= 0x7f;
        g_string_append_len(plain, p, escape - p + (is_letter ? 0 : 2));
        p = is_letter ? escape : escape + 2;
        if (is_letter)
            g_string_append_unichar(plain, take_unicode(&p, end));
    }
    g_string_append_len(plain, p, end - p);
    lexer_hash(lexer, plain->str, plain->len);
}

static const char *last_marker(const char *start, const char *end, const char *marker)
{
    size_t length = strlen(marker);
    for (const char *p = end; (p = memrchr(start, marker[0], p - start));) {
        if ((size_t)(end - p) >= length && (length == 1 || p[1] == marker[1]) &&
            memcmp(p, marker, length) == 0)
            return p;
    }
    return NULL;
}

/* How many bytes to keep of the start, never half a character. */
static size_t head_length(const struct piece *piece, const struct shape *shape)
{
    if (piece->is_last && (!shape->head || piece->length <= shape->head))
        return piece->length;
    size_t length = MIN(shape->head ? shape->head : piece->length, piece->length);
    while (length && (piece->start[length] & 0xc0) == 0x80)
        length--;
    return length;
}

static void finish_text(struct lexer *lexer, const struct shape *shape, struct lexed_text *text)
{
    GString *kept = lexer->text;
    bool valid = g_utf8_validate_len(kept->str, kept->len, NULL);
    if (!valid) {
        g_autofree char *mended = g_utf8_make_valid(kept->str, kept->len);
        g_string_assign(kept, mended);
    }
    *text = (struct lexed_text){kept->str, kept->len, !valid && !shape->head && !lexer->reads_copy};
}

static bool is_plain(const char *bytes, size_t length)
{
    bool plain = true;
    for (size_t i = 0; i < length; i++)
        plain &= (signed char)bytes[i] >= ' ' && bytes[i] != '\\';
    return plain;
}

static void keep_short(struct lexer *lexer, const struct piece *piece, const struct shape *shape,
                       struct lexed_text *text)
{
    const char *end = piece->start + piece->length;
    size_t head = head_length(piece, shape);
    const char *tail = shape->after ? last_marker(piece->start, end, shape->after) : NULL;

    if (!tail && ((piece->is_ascii && !piece->has_escape) ||
                  (shape->head && is_plain(piece->start, head)))) {
        *text = (struct lexed_text){piece->start, head};
        return;
    }
    g_string_truncate(lexer->text, 0);
    if (tail)
        head = MIN(head, (size_t)(tail - piece->start));
    lexer->mended |= decode(lexer->text, piece->start, head) && !shape->head;
    if (tail)
        decode(lexer->text, tail, end - tail);
    if (piece->is_ascii)
        *text = (struct lexed_text){lexer->text->str, lexer->text->len};
    else
        finish_text(lexer, shape, text);
}

/* The place, or the one before it if that would part a backslash from what it escapes. */
static size_t between_escapes(const GString *text, size_t start, size_t place)
{
    size_t first = place;
    while (first > start && text->str[first - 1] == '\\')
        first--;
    return place - (place - first) % 2;
}

/* Takes the middle out of the string that starts at this place in the copy. */
static void shorten_copied_string(struct lexer *lexer, size_t start)
{
    lexer_extend_copy(lexer);
    GString *copy = lexer->copy;
    if (!copy || copy->len - start <= (size_t)2 * COPIED_END_BYTES)
        return;
    size_t from = between_escapes(copy, start, start + COPIED_END_BYTES);
    size_t to = between_escapes(copy, start, copy->len - COPIED_END_BYTES);
    g_string_erase(copy, (gssize)from, (gssize)(to - from));
}

/* Goes on from the first piece of a long string, and keeps all of it. */
static bool keep_long(struct lexer *lexer, struct piece *piece, const struct shape *shape,
                      struct lexed_text *text)
{
    GString *written = g_string_truncate(lexer->scratch, 0);

    g_string_append_len(written, piece->start, piece->length);
    while (!piece->is_last) {
        if (lexer->at >= lexer->slide_at)
            lexer_slide(lexer, 0);
        if (!find_piece(lexer, piece))
            return false;
        g_string_append_len(written, piece->start, piece->length);
    }
    decode(g_string_truncate(lexer->text, 0), written->str, written->len);
    finish_text(lexer, shape, text);
    return true;
}

/* The same, but it keeps what the shape asks for. */
static bool pass_long(struct lexer *lexer, struct piece *piece, const struct shape *shape,
                      struct lexed_text *text)
{
    bool wants_digest = shape && !shape->head;
    uint64_t digest = 0;
    size_t start_in_copy = lexer->copy ? lexer->copy->len + (piece->start - lexer->copy_from) : 0;

    g_string_truncate(lexer->text, 0);
    if (shape)
        decode(lexer->text, piece->start, head_length(piece, shape));
    while (!piece->is_last) {
        if (lexer->at >= lexer->slide_at)
            lexer_slide(lexer, LEXER_REACH);
        if (!find_piece(lexer, piece))
            return false;
        if (lexer->hashing)
            hash_piece(lexer, piece);
        if (lexer->copy)
            shorten_copied_string(lexer, start_in_copy);
        if (wants_digest)
            digest = XXH3_64bits_withSeed(piece->start, piece->length, digest);
    }
    const char *end = piece->start + piece->length, *tail;
    if (shape && shape->after && (tail = last_marker(end - LEXER_REACH, end, shape->after)))
        decode(lexer->text, tail, end - tail);
    if (wants_digest)
        g_string_append_printf(lexer->text, "...%016" PRIx64, digest);
    if (shape)
        finish_text(lexer, shape, text);
    return true;
}

bool lexer_string(struct lexer *lexer, const struct shape *shape, struct lexed_text *text)
{
    struct piece piece = {0};

    lexer->at++;
    if (!find_piece(lexer, &piece))
        return false;
    if (lexer->hashing)
        hash_piece(lexer, &piece);
    if (!piece.is_last)
        return (shape && lexer->reads_copy ? keep_long : pass_long)(lexer, &piece, shape, text);
    if (shape)
        keep_short(lexer, &piece, shape, text);
    return true;
}

bool lexer_name(struct lexer *lexer, const struct shape *shape, struct lexed_text *text)
{
    bool hashing = lexer->hashing;
    lexer->hashing = false;
    bool closed = lexer_string(lexer, shape, text);
    lexer->hashing = hashing;
    return closed;
}
