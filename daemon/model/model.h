/* Calls to a language model through an OpenAI-compatible or Anthropic API. Calls run side by side,
 * are tried again when the cause may pass, and go to no host but the endpoint's. A model belongs
 * to one thread at a time. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H
#include <stdint.h>

#include "daemon/base/error.h"
#include "daemon/base/json.h"

struct model_settings {
    const char *endpoint; /* a base URL, such as http://127.0.0.1:8080/v1 */
    const char *name;
    const char *api;          /* openai or anthropic; NULL to go by the endpoint */
    const char *key_variable; /* of the environment; NULL for the API's usual one */
    double timeout;           /* seconds for one attempt; 0 for the default */
    int attempts;             /* 0 for the default */
    /* Use the completions API instead, to echo each question's `user` text. The answer is then a
     * JSON array of its tokens' log-probabilities. */
    bool echoes;
};

struct model_question {
    const char *system, *user;
    int max_tokens;       /* of the answer */
    double temperature;   /* NAN leaves it to the server, as reasoning models demand */
    const json_t *schema; /* optional: of the answer, for servers that can enforce one */
};

enum model_outcome {
    MODEL_ANSWERED,
    MODEL_REFUSED,
    MODEL_TOO_LONG, /* the question does not fit */
    MODEL_BROKEN,   /* what came back is no whole answer */
    MODEL_FAILED,   /* this call got no answer */
    MODEL_DENIED,   /* nor will any other: the key, the URL or the model's name is wrong */
};

struct model_answer {
    enum model_outcome outcome;
    char *text; /* the answer, or why there is none; UTF-8 without the key. The caller frees it. */
    int64_t input_tokens, output_tokens; /* 0 when the server does not say */
    int lost_attempts;                   /* were sent and never answered, and may be charged for */
};

struct model;

/* Contacts nothing, and copies the settings. Fails with ERR_USAGE. */
struct model *model_open(const struct model_settings *settings, struct error *err);
/* Abandons the calls that are under way. */
void model_close(struct model *model);

/* Starts a call, and copies the question. */
void model_send(struct model *model, const struct model_question *question, void *context);
/* Gives the next call that ends, or returns false when none does within the time. */
bool model_receive(struct model *model, int milliseconds, struct model_answer *answer,
                   void **context);
#endif
