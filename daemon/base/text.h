/* Users' text on its way from a keyboard or to a terminal. Safe on any thread. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H
#include <glib.h>
#include <stdbool.h>

/* Control and direction characters. */
bool text_steers_terminal(gunichar c);

/* A copy in which control and direction characters are spelled out. The caller frees it. */
char *text_printable(const char *text);

/* Columns that valid UTF-8 text takes on a terminal. */
size_t text_width(const char *text);
size_t text_character_width(gunichar c);

/* "; did you mean 'x'?" for the closest of the NULL-ended candidates, or "" when none is close.
 * The caller frees it. */
char *text_suggestion(const char *typed, const char *const *candidates);
char *text_suggestion_among(const char *typed, const GPtrArray *candidates);

/* The ending of an English noun for this many. */
static inline const char *text_plural(double count)
{
    return count == 1 ? "" : "s";
}

/* The finite number that is the whole of text, or NAN. */
double text_to_number(const char *text);
#endif
