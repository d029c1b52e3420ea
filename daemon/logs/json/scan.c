/* The top level of a stream: where records start, and how to go on after a bad one. */
#include "daemon/logs/json/scan.h"

#include <inttypes.h>
#include <string.h>

#include "daemon/logs/json/parse.h"

struct scanner {
    struct parser parser;
    json_t *value;
    struct resume_point record_start;
    bool in_array, saw_array, saw_record;
    bool spread; /* the latest record has its '{' alone on a line */
};

struct scanner *scanner_new(struct stream *stream, const struct scan_settings *settings)
{
    struct scanner *scanner = g_new0(struct scanner, 1);
    parser_init(&scanner->parser, stream, settings);
    return scanner;
}

void scanner_free(struct scanner *scanner)
{
    parser_clear(&scanner->parser);
    json_decref(scanner->value);
    g_free(scanner);
}

/* Among lines, "[INFO] ..." is a stray line and not an array of records. */
static bool opens_array(const struct scanner *scanner)
{
    const char *at = scanner->parser.lexer.at;
    if (*at != '[' || scanner->in_array)
        return false;
    char next = at[1 + strspn(at + 1, " \t\r\n")];
    return next == '{' || next == ']' || (!scanner->saw_record && !g_ascii_isupper(next));
}

/* The newline that ends a comment, or a fence that was copied with the JSON; or NULL. */
static const char *end_of_remark(const struct lexer *lexer)
{
    const char *at = lexer->at;
    bool is_remark = *at == '#' || strncmp(at, "//", 2) == 0 || strncmp(at, "```", 3) == 0;
    return is_remark ? memchr(at, '\n', MIN(lexer->end - at, LEXER_REACH)) : NULL;
}

/* Moves past all that stands between records. */
static void find_record(struct scanner *scanner)
{
    struct lexer *lexer = &scanner->parser.lexer;

    for (;; lexer->at++) {
        lexer_skip_space(lexer);
        if (*lexer->at == '{')
            return;
        if (end_of_remark(lexer)) {
            lexer->at = end_of_remark(lexer) - 1;
        } else if (strncmp(lexer->at, "\xef\xbb\xbf", 3) == 0) {
            lexer->at += 2;
            lexer->line_offset += 3;
        } else if (opens_array(scanner)) {
            scanner->in_array = scanner->saw_array = true;
        } else if (scanner->in_array && *lexer->at == ']') {
            scanner->in_array = false;
        } else if (*lexer->at != ',' || !scanner->saw_record) {
            return;
        }
    }
}

static void start_record(struct scanner *scanner)
{
    struct parser *parser = &scanner->parser;
    const char *at = parser->lexer.at;

    scanner->saw_record = true;
    scanner->spread = *at == '{' && at[1] != '"' && at[1 + strspn(at + 1, " \t\r")] == '\n';
    parser->record_indent = -1;
    if (parser->settings.lines && !scanner->in_array && !scanner->spread)
        parser->record_indent = lexer_offset(&parser->lexer) - parser->lexer.line_offset;
}

/* Moves to where the next record can start. False when the bytes end within the line. */
static bool pass_broken_record(struct scanner *scanner)
{
    struct lexer *lexer = &scanner->parser.lexer;
    bool on_later_line = lexer->line != scanner->record_start.line;

    if (!scanner->spread)
        return (on_later_line && *lexer->at == '{') || lexer_skip_line(lexer);
    while (*lexer->at != '{' || lexer_offset(lexer) != lexer->line_offset) {
        if (!lexer_skip_line(lexer))
            break;
        lexer_skip_space(lexer);
    }
    return true;
}

static enum scan_step ended_early(const struct lexer *lexer, struct error *err)
{
    if (!lexer->stream_error.kind) {
        error_set(err, ERR_INPUT, "invalid JSON: cut short at line %" PRIu64, lexer->line);
        return SCAN_CUT;
    }
    *err = lexer->stream_error;
    return lexer->stream->cut_short ? SCAN_CUT : SCAN_BROKEN;
}

static void describe_fault(const struct scanner *scanner, struct error *err)
{
    const struct lexer *lexer = &scanner->parser.lexer;
    uint64_t column = lexer_offset(lexer) - lexer->line_offset + 1;

    *err = scanner->parser.fault;
    if (err->kind == ERR_LIMIT)
        return;
    if (lexer->line == scanner->record_start.line)
        error_wrap(err, "invalid JSON at column %" PRIu64, column);
    else if (scanner->parser.record_indent >= 0 && *lexer->at == '{')
        error_set(err, ERR_INPUT, "invalid JSON: the line ends before the record does");
    else
        error_wrap(err, "invalid JSON at line %" PRIu64 ", column %" PRIu64, lexer->line, column);
}

static enum scan_step recover(struct scanner *scanner, struct error *err)
{
    const struct parser *parser = &scanner->parser;

    if (!parser->fault.kind)
        return SCAN_STOPPED;
    if (lexer_at_end(&parser->lexer))
        return ended_early(&parser->lexer, err);
    describe_fault(scanner, err);
    if (!parser->settings.lines || scanner->in_array) {
        error_set(err, err->kind, "%s; what follows was not read", err->message);
        return SCAN_BROKEN;
    }
    bool line_ended = pass_broken_record(scanner);
    return line_ended || !parser->settings.whole_lines_only ? SCAN_SKIPPED : SCAN_CUT;
}

enum scan_step scanner_next(struct scanner *scanner, struct record *record, struct error *err)
{
    struct parser *parser = &scanner->parser;
    struct lexer *lexer = &parser->lexer;

    find_record(scanner);
    scanner->record_start = (struct resume_point){lexer_offset(lexer), lexer->line};
    *record = (struct record){.line = lexer->line};
    if (lexer_at_end(lexer))
        return scanner->in_array || lexer->stream_error.kind ? ended_early(lexer, err) : SCAN_END;

    start_record(scanner);
    bool is_object = *lexer->at == '{';
    bool parsed = parse_record(parser, &scanner->value);
    if (is_object)
        record->value = scanner->value;
    if (!parsed)
        return recover(scanner, err);
    if (!is_object) {
        error_set(err, ERR_INPUT, "expected a JSON object");
        bool line_ended = scanner->in_array || lexer_skip_line(lexer);
        return line_ended || !parser->settings.whole_lines_only ? SCAN_SKIPPED : SCAN_CUT;
    }
    if (!parser->flaw.kind)
        return SCAN_RECORD;
    *err = parser->flaw;
    return SCAN_SKIPPED;
}

bool scanner_resume_point(const struct scanner *scanner, struct resume_point *resume_point)
{
    *resume_point = scanner->record_start;
    return !scanner->saw_array;
}

bool scanner_mended(const struct scanner *scanner)
{
    return scanner->parser.lexer.mended;
}

bool scanner_dropped_copy(const struct scanner *scanner)
{
    return scanner->parser.dropped_copy;
}
