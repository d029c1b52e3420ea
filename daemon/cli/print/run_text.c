#include "daemon/cli/print/run_text.h"

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"

static size_t scheduled_in(const struct batch_state *state)
{
    size_t runs = 0;
    for (int c = 0; c < CONDITION_COUNT; c++)
        runs += state->conditions[c].scheduled;
    return runs;
}

void run_print_dry(const struct run_settings *settings, const struct batch_state *state, bool json)
{
    size_t runs = scheduled_in(state), left = state->left->len;
    double tokens = round(state->tokens_per_run * (double)left);
    json_auto_t *conditions = json_array();

    for (int c = 0; c < CONDITION_COUNT; c++) {
        if (settings->conditions[c])
            json_array_add_text(conditions, condition_names[c]);
    }
    if (json) {
        json_auto_t *plan =
            json_pack("{ss sI sI sO sI sI so}", "batch", settings->batch, "tasks",
                      (json_int_t)settings->tasks->len, "repeat", (json_int_t)settings->repeat,
                      "conditions", conditions, "runs", (json_int_t)runs, "left", (json_int_t)left,
                      "tokens", json_number_or_null(tokens));
        print_json(plan);
        return;
    }
    g_autofree char *names = json_join(conditions, ", ");
    g_autofree char *command = g_strjoinv(" ", (char **)settings->command);
    print_text(STYLE_PLAIN, 0, "%zu run%s: %u task%s, %zu time%s each, under %s.", runs,
               text_plural((double)runs), settings->tasks->len, text_plural(settings->tasks->len),
               settings->repeat, text_plural((double)settings->repeat), names);
    print_text(STYLE_PLAIN, 0, "The batch %s holds %zu of them, and %zu would be made.",
               settings->batch, runs - left, left);
    if (tokens > 0)
        print_text(STYLE_PLAIN, 0, "Going by those, that takes about %.0f tokens.", tokens);
    print_text(STYLE_PLAIN, 0, "Agent: %s", command);
    print_text(STYLE_PLAIN, 0, "Check: %s", settings->check ?: "the answer equals the target");
}

void run_print_counts(const struct run_settings *settings, const struct batch_state *state)
{
    struct table *table =
        table_new((const char *[]){"condition", ">runs", ">perturbed", ">succeeded", ">errors",
                                   ">pending", ">excluded", NULL});

    for (int c = 0; c < CONDITION_COUNT; c++) {
        const struct condition_counts *counts = &state->conditions[c];
        size_t cells[] = {counts->stored,    counts->touched,
                          counts->successes, counts->errors,
                          counts->pending,   counts->untouched + counts->upstream_failed};
        if (counts->scheduled == 0)
            continue;
        table_add(table, "%s", condition_names[c]);
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            table_add(table, "%zu", cells[i]);
    }
    print_text(STYLE_BOLD, 0, "Batch %s", settings->batch);
    table_print(table, 2);
    putchar('\n');
}

void run_print_warnings(const struct batch_state *state)
{
    size_t upstream_failed = 0, pending = 0;

    for (int c = 0; c < CONDITION_COUNT; c++) {
        const struct condition_counts *counts = &state->conditions[c];
        upstream_failed += counts->upstream_failed;
        pending += counts->pending;
        if (counts->untouched > 0 && counts->touched == 0)
            print_message("WARNING: the condition %s did not take hold: nothing was injected into "
                          "any of its %zu runs. They are no evidence of robustness, and are kept "
                          "out of the index",
                          condition_names[c], counts->untouched);
        else if (counts->untouched > 0)
            print_message("WARNING: nothing was injected into %zu of the %zu runs under %s. They "
                          "are no evidence of robustness, and are excluded",
                          counts->untouched, counts->stored, condition_names[c]);
    }
    if (upstream_failed > 0)
        print_message("warning: %zu run%s excluded, as the upstream really failed; the same "
                      "command tries again",
                      upstream_failed, upstream_failed == 1 ? " is" : "s are");
    if (pending > 0)
        print_message("warning: %zu run%s pending; 'relix annotate' or 'relix judge' can grade "
                      "stored runs",
                      pending, pending == 1 ? " is" : "s are");
}
