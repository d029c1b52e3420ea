/* The answer of `relix agreement`. */
#ifndef ANALYSIS_AGREEMENT_ANSWER_H
#define ANALYSIS_AGREEMENT_ANSWER_H
#include "daemon/analysis/agreement/label_names.h"

enum { AGREEMENT_MAX_TAG_VALUES = 200 };

/* An item on which the truth has a majority and the judge a label. */
struct compared_item {
    const struct item *item;
    struct label_pair pair;
};

/* All compared items, or those of one agent, benchmark or tag value. */
struct agreement_slice {
    const char *name, *value; /* ("agent", "a"), or ("domain", "refunds") for a tag */
    struct agreement figures;
    const size_t *confusion; /* by the true label, and then by the judge's */
    struct favour favour; /* of an agent; unmeasured unless there are others and a positive label */
};

struct annotator_pair {
    const char *one, *other;
    struct agreement figures;
};

struct agreement_answer {
    const struct items *items; /* borrowed */
    struct label_names labels;
    int positive;
    GArray *compared;                    /* of struct compared_item */
    size_t tied, only_truth, only_judge; /* the items that were left out */
    bool is_representative; /* the compared items speak for all that the judge labelled */
    struct agreement_slice whole;
    GArray *agents, *benchmarks, *tags; /* of struct agreement_slice, by name */
    GArray *among_truth;                /* of struct annotator_pair */
    GPtrArray *notes;
};

/* `positive` names the label of a success, and may be NULL. Fails if nothing can be compared. */
struct agreement_answer *agreement_answer_new(const struct items *items, const char *positive,
                                              const struct method *method, struct error *err);
void agreement_answer_free(struct agreement_answer *answer);

static inline const char *agreement_judge(const struct agreement_answer *answer)
{
    return answer->items->annotators[answer->items->annotator_count - 1];
}

/* "run" or "item". */
static inline const char *agreement_noun(const struct agreement_answer *answer)
{
    return answer->items->are_runs ? "run" : "item";
}
#endif
