#include "daemon/cli/print/decide/gate_words.h"

enum { MOST_DECIMALS = 8 };

static bool looks_like_bar(double end, double bar, int decimals)
{
    double gap = fabs(end - bar);
    return gap > verdict_slack(bar) && gap <= 0.5 * pow(10, -decimals);
}

/* Adds places until no end of the interval looks like the bar without being it. */
static int decimals_of(const struct check *check)
{
    double bar = check->requirement.bar, low = check->estimate.low, high = check->estimate.high;
    double size = fmax(isfinite(low) ? fabs(low) : 0, isfinite(high) ? fabs(high) : 0);
    int decimals = number_places(check->requirement.metric, size);

    while (decimals < MOST_DECIMALS &&
           (looks_like_bar(low, bar, decimals) || looks_like_bar(high, bar, decimals)))
        decimals++;
    return decimals;
}

struct check_row gate_check_row(const struct check *check)
{
    const struct estimate *estimate = &check->estimate;
    unsigned style = check->other ? NUMBER_SIGNED : NUMBER_PLAIN;
    int decimals = decimals_of(check);
    struct check_row row = {number_fixed(estimate->value, decimals, style), {"-"}};

    if (!estimate->unmeasured)
        row.interval = number_interval(estimate, decimals, style);
    snprintf(row.tasks.text, sizeof row.tasks.text, "%zu of %zu", estimate->tasks, check->of_tasks);
    return row;
}

char *gate_spell_verdict(const struct gate_answer *gate)
{
    static const char *const deeds[] = {[GATE_PASS] = "passes",
                                        [GATE_INSUFFICIENT] = "lacks the evidence for",
                                        [GATE_FAIL] = "fails"};
    size_t all = gate->checks->len, alike = 0;

    for (size_t i = 0; i < all; i++)
        alike += g_array_index(gate->checks, struct check, i).verdict == gate->verdict;
    g_autofree char *word = g_ascii_strup(gate_verdict_names[gate->verdict], -1);
    g_autofree char *checks =
        all == 1 ? g_strdup("the check") : g_strdup_printf("%zu of %zu checks", alike, all);
    return g_strdup_printf("%s: %s %s %s on %s", word, gate->input->subjects[0].name,
                           deeds[gate->verdict], checks, gate->input->benchmark);
}

struct number_text gate_interval_name(const struct gate_answer *gate)
{
    struct number_text name;
    g_snprintf(name.text, sizeof name.text, "%.4g%% interval",
               100 - 5.0 / (double)gate->policy->looks);
    return name;
}
