/* The parts that the answers of compare, gate, plan and explain have in common. */
#ifndef CLI_PRINT_DECIDE_SHARED_H
#define CLI_PRINT_DECIDE_SHARED_H
#include "daemon/analysis/decide/decision_input.h"

/* "a (simulated): 50 tasks, 200 runs, 3 of them errors". The caller frees it. */
char *spell_subject(const struct subject *subject);
/* The subjects, and then the adjustments: what to know before reading any number. */
void print_subjects(const struct decision_input *input);
void print_notes(const GPtrArray *notes);

/* Adds {benchmark, method, filter, adjustments, notes, results} to the document, prints it and
 * releases it. */
void print_answer_json(json_t *document, const struct decision_input *input,
                       const GPtrArray *notes);
/* A new array of a list of text. */
json_t *describe_texts(const GPtrArray *texts);

/* Names that share a reason, so that the reason is printed once. */
struct reason_group {
    char *reason;
    GPtrArray *names;
};
/* An array of struct reason_group, in the order in which the reasons came. */
GPtrArray *reason_groups_new(void);
void reason_groups_add(GPtrArray *groups, const char *reason, const char *name);
#endif
