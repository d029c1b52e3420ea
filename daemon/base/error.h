/* A failure on its way to whoever handles it. The innermost function says what is wrong, each
 * caller adds where, and only the handler prints it. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H
#include <stdbool.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum error_kind {
    ERR_NONE,
    ERR_INPUT,       /* bad data; sending it again cannot help */
    ERR_LIMIT,       /* data past a stated limit */
    ERR_USAGE,       /* a bad option, setting or name */
    ERR_SYSTEM,      /* the operating system refused */
    ERR_DATABASE,    /* PostgreSQL refused */
    ERR_UNAVAILABLE, /* PostgreSQL is out of reach; trying later can help */
    ERR_LOCKED,      /* another transaction held a lock for too long */
};

struct error {
    enum error_kind kind;
    char message[1024]; /* valid UTF-8, but it may quote input: escape it for its destination */
};

/* All three return false, so that a caller can `return error_set(...)`. */
bool error_set(struct error *err, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);
/* Puts "<place>: " before the message. */
bool error_wrap(struct error *err, const char *format, ...) PRINTF_LIKE(2);
/* An ERR_SYSTEM of the form "<what>: <errno's text>". */
bool error_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* The static analyser sees one file at a time, and must be told so. */
#ifdef __clang_analyzer__
#define error_set(...) (error_set(__VA_ARGS__), false)
#define error_wrap(...) (error_wrap(__VA_ARGS__), false)
#define error_errno(...) (error_errno(__VA_ARGS__), false)
#endif
#endif
