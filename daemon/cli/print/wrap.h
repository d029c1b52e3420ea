/* Breaks text into lines of a terminal. */
#ifndef CLI_PRINT_WRAP_H
#define CLI_PRINT_WRAP_H
#include <stddef.h>

/* Printable lines of at most `width` columns, at least one; a longer word is split. Free them with
 * g_strfreev(). */
char **wrap_text(const char *text, size_t width);
#endif
