/* The text that a model judge is sent, and the answer in the text that it sends back. */
#ifndef JUDGE_ASKS_PROMPT_H
#define JUDGE_ASKS_PROMPT_H
#include "daemon/judge/asks/ask.h"

/* The caller frees both. A transcript is data: it stands between two lines that carry a random
 * mark, as do its headings, so that no text in it can pass for its end or for another speaker. */
char *prompt_system(const struct instructions *instructions);
char *prompt_user(const struct ask *ask, const struct conversation *conversation);

/* The one JSON object in a model's reply that has the ask's key, as a new reference. NULL, with
 * the cause in err, when there is none or more than one, or it may be copied from `prompt`. */
json_t *prompt_find_answer(const struct ask *ask, const char *prompt, const char *reply,
                           struct error *err);
#endif
