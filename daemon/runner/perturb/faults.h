/* The ways in which a model call or a tool result can be made to fail. Safe on any thread. */
#ifndef RUNNER_PERTURB_FAULTS_H
#define RUNNER_PERTURB_FAULTS_H
#include <stdbool.h>
#include <stdint.h>

struct fault {
    const char *name;
    double share; /* of all faults */

    /* As a model call. */
    unsigned status;  /* 0 closes the connection with no answer */
    const char *body; /* with status 200; any other status has the message as its error */
    bool stalls;      /* the answer comes late */
    bool breaks_off;  /* the connection closes in mid-answer, and a tool result is cut in half */

    const char *message; /* a tool result fails with it; without one, it becomes the body */
};

/* NULL for no fault. Equal seeds draw the same. */
const struct fault *fault_draw(uint64_t seed, double rate);

/* What becomes of a tool's result. The caller frees it. */
char *fault_spoil(const struct fault *fault, const char *result);
#endif
