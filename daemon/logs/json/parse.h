/* The scanner's grammar: one JSON value, built as far as its shape asks. */
#ifndef LOGS_JSON_PARSE_H
#define LOGS_JSON_PARSE_H
#include "daemon/logs/json/lexer.h"

struct parser {
    struct lexer lexer;
    struct scan_settings settings;
    GString *keys; /* of the members being read, one after another */
    const json_t *document;
    int depth;
    size_t kept_bytes, most_kept_bytes;
    size_t copied_bytes;
    bool dropped_copy; /* one was too large */
    /* A '{' that starts a line, no further in than this, is the next record; -1 for never. */
    int64_t record_indent;
    struct error flaw;  /* makes the record useless, though its end can still be found */
    struct error fault; /* stopped the parser; ERR_NONE when the each function did */
};

void parser_init(struct parser *parser, struct stream *stream,
                 const struct scan_settings *settings);
void parser_clear(struct parser *parser);

/* Reads the value that comes next into *value, which the caller owns before and after. What it
 * held is reused where nobody else holds it. On failure it has what came before the fault. */
bool parse_record(struct parser *parser, json_t **value);
#endif
