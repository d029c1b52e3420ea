/* A [judge] section, checked and made ready. For daemon/judge alone. */
#ifndef JUDGE_MODEL_JUDGE_H
#define JUDGE_MODEL_JUDGE_H
#include "daemon/judge/asks/ask.h"
#include "daemon/judge/pass.h"
#include "daemon/model/model.h"

struct model_judge {
    struct judge judge;
    json_t *section;
    const struct ask *ask;
    struct instructions instructions;
    char *system, *version, *method;
    struct model_settings model;
    double temperature; /* or NAN */
    size_t concurrency;
    int64_t max_answer_tokens, max_transcript_tokens;
    double input_price, output_price; /* dollars a token */
    double budget;                    /* dollars; INFINITY for none */
    double sample_share;              /* 1 for all */
    size_t sample_runs;               /* of each result; 0 for all */
};

/* A guess from the question's size that errs on the high side for English and code. */
int64_t model_judge_input_tokens(const struct model_judge *judge, const char *prompt);
double model_judge_cost(const struct model_judge *judge, int64_t input_tokens,
                        int64_t output_tokens);

/* The most that a call of this guess can cost: a token for each byte, and the longest answer. */
double model_judge_most_cost(const struct model_judge *judge, int64_t input_tokens);

/* Whether the judge's confidence is the agent's own. */
bool model_judge_is_agent(const struct model_judge *judge, const struct judged_result *result);

/* What is to be done about a run, by what is stored. */
enum due { DUE_NOTHING, DUE_EARLIER_ANSWER, DUE_CALL };
enum due model_judge_due(const struct pass *pass, const struct judged_result *result,
                         const struct judged_run *run);

/* The question about a run, for the caller to free, and the conversation, for it to clear. NULL
 * when there is none to ask, for the cause given. */
char *model_judge_prompt(const struct model_judge *judge, const struct judged_run *run,
                         struct conversation *conversation, enum unjudged_cause *cause);

struct planned_run {
    const struct judged_result *result;
    char *task, *identity;
    int64_t attempts;
    enum due due;
    int64_t input_tokens; /* in a dry run */
};

/* The runs to take up, in a random but fixed order with the least tried first, so that a part of
 * them is a fair sample. It counts all others in the report. The caller unrefs the array. */
GArray *model_plan(struct pass *pass, struct error *err);

/* Counts what the plan would cost. */
void model_estimate(struct pass *pass, const GArray *plan);

/* Makes the calls, and commits each answer as it comes. */
bool model_calls_make(struct pass *pass, const GArray *plan, struct error *err) MUST_CHECK;
#endif
