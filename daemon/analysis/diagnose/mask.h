/* Makes two messages equal when they differ only in their numbers and ids. Safe on any thread. */
#ifndef ANALYSIS_DIAGNOSE_MASK_H
#define ANALYSIS_DIAGNOSE_MASK_H

/* Each returns the start of the text's first line with single spaces, for the caller to free. */
char *first_line(const char *text);
/* A # stands for each word that has a digit, a slash or an @, or that is one of the values in
 * `arguments`: a call's JSON, which may be NULL. */
char *first_line_masked(const char *text, const char *arguments);
#endif
