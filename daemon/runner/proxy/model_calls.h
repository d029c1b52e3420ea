/* What the proxy does with the requests that call a model, apart from HTTP: it perturbs them, reads
 * their replies, and keeps count. Everything but the budget belongs to one thread. */
#ifndef RUNNER_PROXY_MODEL_CALLS_H
#define RUNNER_PROXY_MODEL_CALLS_H
#include <stdatomic.h>

#include "daemon/runner/perturb/perturber.h"
#include "daemon/runner/proxy/recording.h"

/* Shared by all runs. Where a reply has no count of tokens, four bytes of text stand for one. */
struct token_budget {
    size_t limit; /* 0 for none */
    atomic_size_t spent;
};
bool token_budget_is_spent(const struct token_budget *budget);

/* The calls of one run, or all those of `relix proxy`. Its owner fills in the first four members,
 * and frees them; only the perturber is required. */
struct model_calls {
    struct perturber *perturber;
    struct recording *recording;
    const char *const *only_models; /* globs, ended by NULL; if there are any, others are spared */
    struct token_budget *budget;

    size_t count;              /* not those that were spared */
    size_t spared, unreadable; /* passed on as they came */
    char model[200];           /* that of the first call; empty when unknown */
    size_t answered, tokens;
    bool lacks_tokens; /* some reply had no count */
    double seconds;    /* of the answered ones */
    bool over_budget;  /* a call was refused for it */
    size_t upstream_failures;
    char first_upstream_failure[300];
};

/* For calls into which nothing was injected. */
const char *model_calls_why_untouched(const struct model_calls *calls);

struct model_call {
    struct model_calls *calls;
    const struct protocol *protocol;
    struct treatment treatment;
    bool is_spared, wants_stream;
    size_t request_bytes;
    gint64 started;
    struct reply *reply; /* NULL until a good status has come */
};

/* Rewrites the request if the condition calls for it. */
struct model_call *model_call_new(struct model_calls *calls, const struct protocol *protocol,
                                  GString *request);
/* Counts and records what has come of the reply. */
void model_call_free(struct model_call *call);

void model_call_take_status(struct model_call *call, unsigned status, bool streamed);
void model_call_upstream_failed(struct model_call *call, const char *cause);
#endif
