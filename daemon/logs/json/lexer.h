/* The scanner's view of its bytes: a sliding window, and the strings and numbers in it. */
#ifndef LOGS_JSON_LEXER_H
#define LOGS_JSON_LEXER_H
#ifdef __SSE2__
#include <emmintrin.h>
#endif
#include <string.h>

#include "daemon/logs/json/scan.h"

/* Wherever a token starts, the window holds this much more, or all that is left. */
enum { LEXER_REACH = 32768 };
enum { LEXER_SHORT = 16 };

struct lexer {
    const char *at, *end; /* NUL bytes follow the end */
    const char *slide_at;
    char *window;
    uint64_t window_offset, most_bytes;
    struct stream *stream;
    bool drained;
    struct error stream_error; /* why it is drained, unless it simply ended */

    uint64_t line;
    uint64_t line_offset; /* where that line starts */
    bool mended;

    bool hashing;
    uint64_t hash, hash_seed;
    GString *text, *scratch;

    bool reads_copy;       /* so strings are kept whole, and bad UTF-8 is no fault */
    const char *copy_from; /* while a value is copied: the first byte that is not yet in `copy` */
    GString *copy;         /* NULL once it has outgrown its limit */
};

/* A string as it is to be kept, valid until the lexer moves on. */
struct lexed_text {
    const char *bytes;
    size_t length;
    bool bad_encoding;
};

struct lexed_number {
    enum { LEXED_INTEGER, LEXED_REAL, LEXED_DIGITS, LEXED_NOT_FINITE } kind;
    json_int_t integer;
    double real;
    struct lexed_text digits;
};

void lexer_init(struct lexer *lexer, struct stream *stream, const struct scan_settings *settings);
void lexer_clear(struct lexer *lexer);

/* Reads on, keeping the window from `behind` bytes before the place it is at. */
void lexer_slide(struct lexer *lexer, size_t behind);

/* Collects the bytes that the lexer moves past, but for the middle of very long strings. The end
 * returns them for the caller to free, or NULL if they were too many. */
void lexer_start_copy(struct lexer *lexer);
void lexer_extend_copy(struct lexer *lexer);
GString *lexer_end_copy(struct lexer *lexer);

/* Moves past white space. */
void lexer_skip_space(struct lexer *lexer);

/* Moves to the end of the line. False when the bytes end first. */
bool lexer_skip_line(struct lexer *lexer);

/* From an opening quote, moves past the string; shape is NULL to keep nothing. False when the line
 * or the bytes end first. */
bool lexer_string(struct lexer *lexer, const struct shape *shape, struct lexed_text *text);

/* The same for a member's name, which no digest takes in. */
bool lexer_name(struct lexer *lexer, const struct shape *shape, struct lexed_text *text);

/* How many of the next LEXER_SHORT bytes come before a quote, an escape or anything but printable
 * ASCII. It may say fewer. */
static inline size_t lexer_plain_length(const char *start)
{
#ifdef __SSE2__
    __m128i bytes = _mm_loadu_si128((const __m128i *)start);
    __m128i stops = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) |
                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')) |
                    _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '));
    return __builtin_ctz(_mm_movemask_epi8(stops) | 1 << LEXER_SHORT);
#else
    (void)start;
    return 0;
#endif
}

/* Copies such bytes for as long as they last, moves *from past them, and returns the end of the
 * copy. It leaves at least one byte before `end`, and `out` needs room for all up to there. */
static inline char *lexer_copy_plain(char *out, const char **from, const char *end)
{
    for (size_t length = LEXER_SHORT; length == LEXER_SHORT && end - *from > LEXER_SHORT;
         *from += length, out += length) {
        length = lexer_plain_length(*from);
        memcpy(out, *from, LEXER_SHORT);
    }
    return out;
}

/* Moves past a string only if it is short plain ASCII, as most names are. */
static inline bool lexer_short_string(struct lexer *lexer, struct lexed_text *text)
{
    const char *start = lexer->at + 1;
    size_t length = lexer_plain_length(start);

    if (start[length] != '"')
        return false;
    *text = (struct lexed_text){start, length};
    lexer->at = start + length + 1;
    return true;
}

/* Moves past a number, which is worked out unless number is NULL. False when there is none. */
bool lexer_number(struct lexer *lexer, struct lexed_number *number);

/* Moves past the word if it is next. A start of it at the very end is passed over, in vain. */
bool lexer_word(struct lexer *lexer, const char *word);

/* Adds a value to the digest that is being made. */
void lexer_hash(struct lexer *lexer, const void *bytes, size_t size);

static inline uint64_t lexer_offset(const struct lexer *lexer)
{
    return lexer->window_offset + (lexer->at - lexer->window);
}

static inline bool lexer_at_end(const struct lexer *lexer)
{
    return lexer->at >= lexer->end;
}
#endif
