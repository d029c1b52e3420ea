/* What the text, the Markdown and the XML of a gate's answer say alike. */
#ifndef CLI_PRINT_DECIDE_GATE_WORDS_H
#define CLI_PRINT_DECIDE_GATE_WORDS_H
#include "daemon/analysis/decide/gate/gate.h"
#include "daemon/analysis/number_text.h"

struct check_row {
    struct number_text value, interval, tasks;
};
struct check_row gate_check_row(const struct check *check);

/* "95% interval", or what several looks make of it. */
struct number_text gate_interval_name(const struct gate_answer *gate);

/* "PASS: a passes the check on b". The caller frees it. */
char *gate_spell_verdict(const struct gate_answer *gate);
#endif
