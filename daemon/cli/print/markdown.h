/* GitHub's Markdown, on standard output. Users' text in it is never markup, a link or a mention. */
#ifndef CLI_PRINT_MARKDOWN_H
#define CLI_PRINT_MARKDOWN_H
#include <glib.h>

/* The text is escaped; what stands before and after it is markup. */
void markdown_print(const char *before, const char *text, const char *after);
void markdown_print_list(const GPtrArray *sentences);
#endif
