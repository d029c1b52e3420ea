#include "daemon/logs/formats/table.h"

#include <glib.h>

extern const struct format format_tau2, format_hal, format_tau_bench, format_inspect, format_harbor,
    format_nemo_gym, format_nemo_evaluator, format_gaia2, format_gaia2_cli, format_eee,
    format_healthbench, format_promptfoo, format_lm_eval, format_lighteval, format_mle_bench,
    format_livecodebench, format_swe_bench, format_terminal_bench, format_otlp;

/* The first to recognise a source reads it, so harnesses come before the general formats. */
const struct format *const format_table[] = {
    &format_tau_bench,
    &format_tau2,
    &format_hal,
    &format_inspect,
    &format_harbor,
    &format_nemo_gym,
    &format_nemo_evaluator,
    &format_gaia2,
    &format_gaia2_cli,
    &format_eee,
    &format_healthbench,
    &format_promptfoo,
    &format_lm_eval,
    &format_lighteval,
    &format_mle_bench,
    &format_livecodebench,
    &format_swe_bench,
    &format_terminal_bench,
    &format_otlp,

    &format_runs,
    &format_csv,
    NULL,
};

const struct format *format_named(const char *name)
{
    const struct format *const *format = format_table;

    while (*format && g_strcmp0((*format)->name, name) != 0)
        format++;
    return *format;
}
