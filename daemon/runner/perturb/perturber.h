/* Applies one condition to the model calls of one run, and counts what it really injected. A
 * perturber belongs to one thread. */
#ifndef RUNNER_PERTURB_PERTURBER_H
#define RUNNER_PERTURB_PERTURBER_H
#include <stdint.h>

#include "daemon/runner/perturb/faults.h"
#include "daemon/runner/protocols/protocol.h"
#include "metrics/run.h"

#define DEFAULT_FAULT_RATE 0.2
#define DEFAULT_STALL_SECONDS 1.0

/* Its text is borrowed. */
struct perturbation {
    enum condition condition;
    uint64_t seed;
    double fault_rate, stall_seconds;
    /* Without a prompt, the first user message is reworded by rule. */
    const char *prompt, *reworded;
};

/* The settings as a run's variant; NULL at baseline. The caller frees it. */
char *perturbation_variant(const struct perturbation *perturbation);

struct perturber {
    struct perturbation settings;
    bool exposed;    /* the condition had its chance, though a draw may have spared the run */
    size_t injected; /* all that `counts` holds */
    json_t *counts;  /* by kind, such as model_timeout or reshaped_result */
    GString *log;    /* a line for each of the first injections */

    size_t calls, results;
    GHashTable *seen; /* the digest of a tool result or prompt, to the number of its draw */
};

struct perturber *perturber_new(const struct perturbation *settings);
void perturber_free(struct perturber *perturber);

/* What is to become of one model call. */
struct treatment {
    const struct fault *fault; /* to answer with, instead of asking the upstream; or NULL */
    bool changed;              /* the request must be written anew */
    json_t *old_names;         /* for parameters_restore, or NULL; the caller releases it */
};

/* Changes the request in place. */
struct treatment perturber_apply(struct perturber *perturber, const struct protocol *protocol,
                                 struct payload *request);

/* Counts a tool call that the model made with renamed parameters. */
void perturber_note_renamed_call(struct perturber *perturber, const char *tool);
#endif
