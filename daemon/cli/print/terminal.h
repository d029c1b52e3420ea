/* Output for people and for scripts. Whatever is printed through here is made safe for a terminal
 * first, so users' text may be passed as it is. */
#ifndef CLI_PRINT_TERMINAL_H
#define CLI_PRINT_TERMINAL_H
#include <glib.h>

#include "daemon/base/error.h"
#include "daemon/base/json.h"

enum { TERMINAL_COLUMNS = 80 };

/* Shown only on a terminal, and not under NO_COLOR. */
enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_GOOD, STYLE_BAD, STYLE_WARNING };

/* One line that is already printable and fits. */
void print_line(enum style style, int indent, const char *printable);
/* One paragraph on standard output, wrapped, each line after `indent` spaces. */
void print_text(enum style style, int indent, const char *format, ...) PRINTF_LIKE(3);
/* The same with a label in front, and the text hanging at column `hang`. */
void print_item(int indent, const char *label, int hang, const char *text);
/* An empty line, then the text in bold. */
void print_heading(const char *format, ...) PRINTF_LIKE(1);

/* One item of a list. */
void print_bullet(const char *text);

/* Indented JSON and a newline, on standard output. */
void print_json(const json_t *value);
/* "relix: ..." on standard error, as one line. */
void print_message(const char *format, ...) PRINTF_LIKE(1);
/* "relix: warning: ...", even under --quiet. */
void print_warning(const char *text);

/* A table that fits the terminal: its widest text columns wrap, and no cell is cut. */
struct table;
/* Headings end with NULL. One that starts with '>' heads a column of figures, set to the right. */
struct table *table_new(const char *const *headings);
/* Cells fill the rows from left to right. */
void table_add(struct table *table, const char *format, ...) PRINTF_LIKE(2);
/* Prints it, each line after `indent` spaces, and frees it. */
void table_print(struct table *table, int indent);
#endif
