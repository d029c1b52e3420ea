/* A request as a hasty person might type it. Safe on any thread. */
#ifndef RUNNER_PERTURB_REWORD_H
#define RUNNER_PERTURB_REWORD_H
#include <stdbool.h>
#include <stdint.h>

/* Puts a filler in front, and changes the case or the spelling of some common English words. No
 * other word is touched, since it may be a name. The caller frees the result. */
char *reword_by_rule(const char *text, uint64_t seed);

/* Whether the other wording has each number, id, path, quotation and piece of code of the text. */
bool reword_keeps_literals(const char *text, const char *other);

/* Where the phrase stands in the text other than inside a word, or NULL. */
const char *reword_find(const char *text, const char *phrase);
#endif
