/* The parser's small steps: comparing names, and going from one token to the next. */
#ifndef LOGS_JSON_PARSE_TOKEN_H
#define LOGS_JSON_PARSE_TOKEN_H
#include <string.h>

#include "daemon/logs/json/parse.h"

/* Names are too short for a call of memcmp to pay. */
static inline bool same_bytes(const char *a, const char *b, size_t size)
{
    if (size > 16)
        return memcmp(a, b, size) == 0;
    if (size >= 8)
        return memcmp(a, b, 8) == 0 && memcmp(a + size - 8, b + size - 8, 8) == 0;
    if (size >= 4)
        return memcmp(a, b, 4) == 0 && memcmp(a + size - 4, b + size - 4, 4) == 0;
    return !size || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

static inline bool expected(struct parser *parser, const char *what)
{
    return error_set(&parser->fault, ERR_INPUT, "expected %s", what);
}

static inline char token_after_space(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    uint64_t line = lexer->line;
    lexer_skip_space(lexer);
    bool next_record = *lexer->at == '{' && lexer->line != line &&
                       (int64_t)(lexer_offset(lexer) - lexer->line_offset) <= parser->record_indent;
    return next_record ? '\0' : *lexer->at;
}

/* The first byte of the next token, or NUL when the record can have no more. */
static inline char next_token(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;

    lexer->at += *lexer->at == ' ';
    if (G_LIKELY((unsigned char)*lexer->at > ' ' && lexer->at < lexer->slide_at))
        return *lexer->at;
    return token_after_space(parser);
}

/* After an item. The token is then the next item's first, or the closer. */
static inline bool pass_comma(struct parser *parser, char closer, char *token)
{
    *token = next_token(parser);
    if (*token != ',')
        return *token == closer || expected(parser, closer == '}' ? "',' or '}'" : "',' or ']'");
    parser->lexer.at++;
    *token = next_token(parser);
    return true;
}
#endif
