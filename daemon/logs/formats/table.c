#include "daemon/logs/format.h"

extern const struct format format_tau_bench;

/* The first to recognise a source reads it, so harnesses come before the general formats. */
const struct format *const format_table[] = {
    &format_tau_bench,

    &format_runs,
    &format_csv,
    NULL,
};
