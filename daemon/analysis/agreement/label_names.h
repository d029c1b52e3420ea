/* Numbers for labels, so that those which differ only in spelling are one. */
#ifndef ANALYSIS_AGREEMENT_LABEL_NAMES_H
#define ANALYSIS_AGREEMENT_LABEL_NAMES_H
#include "daemon/analysis/agreement/items.h"
#include "metrics/agreement/agreement.h"

/* Its text lives in the items' arena. */
struct label_names {
    const char *names[AGREEMENT_MAX_LABELS]; /* each as it is first spelled */
    const char *meanings[AGREEMENT_MAX_LABELS];
    int count;
    bool are_booleans; /* all the truth's labels are words for true or false */
};

/* Fails when the items have more than AGREEMENT_MAX_LABELS. */
bool label_names_collect(struct label_names *labels, const struct items *items,
                         struct error *err) MUST_CHECK;

/* NO_LABEL for NULL, and for a label that nobody gave. */
int label_names_find(const struct label_names *labels, const char *spelled);
#endif
