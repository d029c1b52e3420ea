/* Users' text on its way to a terminal. Safe on any thread. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H
#include <stddef.h>

/* A copy in which control and direction characters are spelled out. The caller frees it. */
char *text_printable(const char *text);

/* Columns that valid UTF-8 text takes on a terminal. */
size_t text_width(const char *text);

/* "; did you mean 'x'?" for the closest of the NULL-ended candidates, or "" when none is close.
 * The caller frees it. */
char *text_suggestion(const char *typed, const char *const *candidates);
#endif
