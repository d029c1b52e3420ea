/* The window, white space, words and numbers. */
#include "daemon/logs/json/lexer.h"

#include <math.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "daemon/logs/limits.h"

enum {
    WINDOW_SIZE = 8 * LEXER_REACH,
    PADDING = 64,       /* lets a block be loaded at the very end */
    EXACT_DIGITS = 15,  /* so many fit a double exactly */
    INTEGER_DIGITS = 18 /* and so many an int64_t */
};

void lexer_init(struct lexer *lexer, struct stream *stream, const struct scan_settings *settings)
{
    lexer->at = lexer->end = lexer->window = g_malloc(WINDOW_SIZE + PADDING);
    lexer->stream = stream;
    lexer->window_offset = lexer->line_offset = settings->from.offset;
    lexer->line = MAX(settings->from.line, 1);
    lexer->most_bytes = settings->most_bytes;
    lexer->text = g_string_new(NULL);
    lexer->scratch = g_string_new(NULL);
    lexer_slide(lexer, 0);
}

void lexer_clear(struct lexer *lexer)
{
    g_free(lexer->window);
    g_string_free(lexer->text, TRUE);
    g_string_free(lexer->scratch, TRUE);
}

void lexer_start_copy(struct lexer *lexer)
{
    lexer->copy = g_string_new(NULL);
    lexer->copy_from = lexer->at;
}

void lexer_extend_copy(struct lexer *lexer)
{
    if (lexer->copy && lexer->copy->len > LIMIT_COPIED_BYTES)
        g_string_free(g_steal_pointer(&lexer->copy), TRUE);
    if (lexer->copy)
        g_string_append_len(lexer->copy, lexer->copy_from, lexer->at - lexer->copy_from);
    lexer->copy_from = lexer->at;
}

GString *lexer_end_copy(struct lexer *lexer)
{
    lexer_extend_copy(lexer);
    lexer->copy_from = NULL;
    return g_steal_pointer(&lexer->copy);
}

void lexer_slide(struct lexer *lexer, size_t behind)
{
    if (lexer->drained)
        return;
    if (lexer->copy_from)
        lexer_extend_copy(lexer);
    const char *from = lexer->at - behind;
    size_t kept = lexer->end - from, room = WINDOW_SIZE - kept, got = 0;
    lexer->window_offset += from - lexer->window;
    memmove(lexer->window, from, kept);

    bool read =
        lexer->stream->read(lexer->stream, lexer->window + kept, room, &got, &lexer->stream_error);
    memset(lexer->window + kept + got, 0, PADDING);
    lexer->at = lexer->window + behind;
    lexer->copy_from = lexer->copy_from ? lexer->at : NULL;
    lexer->end = lexer->window + kept + got;
    lexer->drained = !read || got < room ||
                     (lexer->most_bytes && lexer->window_offset + kept + got >= lexer->most_bytes);
    lexer->slide_at = lexer->drained ? lexer->end + 1 : lexer->end - LEXER_REACH - PADDING;
}

static inline const char *past_blanks(const char *p)
{
#ifdef __SSE2__
    /* Indentation varies from line to line, and this finds its end without a branch. */
    __m128i blanks = _mm_set1_epi8(' ');
    uint32_t found =
        _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)p), blanks)) |
        (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)p + 1), blanks))
            << 16;
    if (~found)
        return p + __builtin_ctz(~found);
#endif
    for (;; p += sizeof(uint64_t)) {
        uint64_t others;
        memcpy(&others, p, sizeof others);
        others = GUINT64_FROM_LE(others) ^ UINT64_C(0x2020202020202020);
        if (others)
            return p + __builtin_ctzll(others) / 8;
    }
}

void lexer_skip_space(struct lexer *lexer)
{
    for (;;) {
        if (*lexer->at == '\n') {
            lexer->at++;
            lexer->line++;
            lexer->line_offset = lexer_offset(lexer);
        }
        const char *p = lexer->at = past_blanks(lexer->at);
        if (p >= lexer->slide_at)
            lexer_slide(lexer, 0);
        else if (*p == '\r' || *p == '\t')
            lexer->at++;
        else if (*p != '\n')
            return;
    }
}

bool lexer_skip_line(struct lexer *lexer)
{
    for (;;) {
        const char *newline = memchr(lexer->at, '\n', lexer->end - lexer->at);
        lexer->at = newline ? newline : lexer->end;
        if (newline || lexer->drained)
            return newline;
        lexer_slide(lexer, 0);
    }
}

bool lexer_word(struct lexer *lexer, const char *word)
{
    size_t length = strlen(word), there = MIN(length, (size_t)(lexer->end - lexer->at));
    if (memcmp(lexer->at, word, there) != 0)
        return false;
    lexer->at += there;
    return there == length;
}

/* A sum, so that the order of members is of no account; the seed tells elements apart. */
void lexer_hash(struct lexer *lexer, const void *bytes, size_t size)
{
    uint64_t placed[] = {GUINT64_TO_LE(XXH3_64bits(bytes, size)), GUINT64_TO_LE(lexer->hash_seed)};
    lexer->hash += XXH3_64bits(placed, sizeof placed);
}

/* Moves past digits, appending them to *value, which may wrap. Returns their count. */
static size_t take_digits(struct lexer *lexer, uint64_t *value)
{
    const char *start = lexer->at, *p = start;
    uint64_t sum = *value;
    for (; *p >= '0' && *p <= '9' && p - start < LEXER_REACH / 4; p++)
        sum = sum * 10 + (*p - '0');
    *value = sum;
    lexer->at = p;
    return p - start;
}

static void work_out_integer(const char *start, size_t length, struct lexed_number *number)
{
    g_autofree char *digits = g_strndup(start, length);
    gint64 value = 0;
    bool fits = g_ascii_string_to_signed(digits, 10, G_MININT64, G_MAXINT64, &value, NULL);

    number->kind = fits ? LEXED_INTEGER : LEXED_DIGITS;
    number->integer = value;
    number->digits = (struct lexed_text){start, length};
}

struct numeral {
    const char *start;
    uint64_t digits;
    size_t whole_count, fraction_count;
    bool negative, has_exponent;
};

static void work_out(const struct numeral *numeral, const char *end, struct lexed_number *number)
{
    static const double tens[EXACT_DIGITS] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                              1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    bool is_integer = !numeral->fraction_count && !numeral->has_exponent;
    int sign = numeral->negative ? -1 : 1;

    if (is_integer && numeral->whole_count > INTEGER_DIGITS) {
        work_out_integer(numeral->start, end - numeral->start, number);
    } else if (is_integer) {
        number->kind = LEXED_INTEGER;
        number->integer = sign * (json_int_t)numeral->digits;
    } else {
        /* One division of two exact doubles rounds as strtod does, and is far quicker. */
        bool exact = !numeral->has_exponent &&
                     numeral->whole_count + numeral->fraction_count <= EXACT_DIGITS;
        number->real = exact ? sign * (double)numeral->digits / tens[numeral->fraction_count]
                             : g_ascii_strtod(numeral->start, NULL);
        number->kind = isfinite(number->real) ? LEXED_REAL : LEXED_NOT_FINITE;
    }
}

static bool take_numeral(struct lexer *lexer, struct numeral *numeral)
{
    bool leading_zero = *lexer->at == '0';
    numeral->whole_count = take_digits(lexer, &numeral->digits);
    if (!numeral->whole_count || (leading_zero && numeral->whole_count > 1))
        return false;
    if (*lexer->at == '.') {
        lexer->at++;
        numeral->fraction_count = take_digits(lexer, &numeral->digits);
        if (!numeral->fraction_count)
            return false;
    }
    numeral->has_exponent = *lexer->at == 'e' || *lexer->at == 'E';
    if (!numeral->has_exponent)
        return true;
    lexer->at += lexer->at[1] == '+' || lexer->at[1] == '-' ? 2 : 1;
    uint64_t exponent = 0;
    return take_digits(lexer, &exponent) > 0;
}

bool lexer_number(struct lexer *lexer, struct lexed_number *number)
{
    struct numeral numeral = {.start = lexer->at, .negative = *lexer->at == '-'};

    lexer->at += numeral.negative;
    if (*lexer->at == 'N' || *lexer->at == 'I') {
        if (number)
            number->kind = LEXED_NOT_FINITE;
        return lexer_word(lexer, *lexer->at == 'N' ? "NaN" : "Infinity");
    }
    if (!take_numeral(lexer, &numeral))
        return false;
    if (number)
        work_out(&numeral, lexer->at, number);
    if (lexer->hashing) {
        struct lexed_number worked_out;
        work_out(&numeral, lexer->at, &worked_out);
        /* 1 and 1.0 are the same */
        double value = worked_out.kind == LEXED_REAL      ? worked_out.real
                       : worked_out.kind == LEXED_INTEGER ? (double)worked_out.integer
                                                          : g_ascii_strtod(numeral.start, NULL);
        lexer_hash(lexer, &value, sizeof value);
    }
    return true;
}
