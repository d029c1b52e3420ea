#include "daemon/base/text.h"
#include "daemon/analysis/number_text.h"
#include "daemon/cli/print/agreement/print.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/terminal.h"
#include "metrics/order.h"

enum { MOST_LABELS_ACROSS = 6 };

static void add_figure(struct table *table, const struct estimate *estimate, unsigned style)
{
    if (estimate->unmeasured)
        table_add(table, "-");
    else
        table_add(table, "%s (%s)", number_fixed(estimate->value, 2, style).text,
                  number_interval(estimate, 2, style).text);
}

static void add_row(struct table *table, const char *name, const struct estimate *estimate,
                    unsigned style)
{
    if (estimate->unmeasured)
        return;
    table_add(table, "%s", name);
    table_add(table, "%s", number_fixed(estimate->value, 3, style).text);
    table_add(table, "%s", number_interval(estimate, 3, style).text);
}

static void print_overall(const struct agreement_answer *answer)
{
    const struct agreement *figures = &answer->whole.figures;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    struct table *table = table_new((const char *[]){"Figure", ">Value", ">95% interval", NULL});

    for (size_t a = 0; a + 1 < answer->items->annotator_count; a++)
        g_ptr_array_add(names, (char *)answer->items->annotators[a]);
    g_autofree char *truth = names_join(names, names->len);
    print_text(STYLE_BOLD, 0, "%s against %s%s, on %zu %s%s of %zu task%s", agreement_judge(answer),
               names->len > 1 ? "the vote of " : "", truth, figures->items, agreement_noun(answer),
               text_plural((double)figures->items), figures->units,
               text_plural((double)figures->units));
    if (!answer->is_representative)
        print_text(STYLE_WARNING, 2, "These may be no random sample; see the notes.");
    putchar('\n');
    add_row(table, "agreement", &figures->agreement, NUMBER_PLAIN);
    add_row(table, "Cohen's kappa", &figures->kappa, NUMBER_PLAIN);
    add_row(table, "true positive rate", &figures->true_positive_rate, NUMBER_PLAIN);
    add_row(table, "false positive rate", &figures->false_positive_rate, NUMBER_PLAIN);
    add_row(table, "bias", &figures->bias, NUMBER_SIGNED);
    table_print(table, 2);
    if (figures->kappa.unmeasured)
        print_text(STYLE_PLAIN, 2, "There is no kappa, as %s.", figures->kappa.unmeasured);
    if (answer->positive != NO_LABEL)
        print_text(STYLE_PLAIN, 2,
                   "Positive means '%s'. The bias is how much more often the judge says it.",
                   answer->labels.names[answer->positive]);
    else if (!answer->items->are_runs)
        print_text(STYLE_PLAIN, 2, "For true and false positive rates, name a --positive label.");
}

/* The judge's labels from `first` up to `end` head the columns. */
static void print_confusion_part(const struct agreement_answer *answer, int first, int end)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, "Truth \\ Judge");
    for (int judge = first; judge < end; judge++) {
        g_autofree char *printable = text_printable(answer->labels.names[judge]);
        g_autofree char *heading = g_strconcat(">", printable, NULL);
        g_strv_builder_add(builder, heading);
    }
    g_auto(GStrv) headings = g_strv_builder_end(builder);
    struct table *table = table_new((const char *const *)headings);
    for (int truth = 0; truth < answer->labels.count; truth++) {
        table_add(table, "%s", answer->labels.names[truth]);
        for (int judge = first; judge < end; judge++)
            table_add(table, "%zu", answer->whole.confusion[truth * answer->labels.count + judge]);
    }
    table_print(table, 2);
}

static void print_slices(const char *title, const GArray *slices, size_t limit, bool names_tags)
{
    struct table *agreements =
        table_new((const char *[]){title, ">Items", ">Agreement", ">Kappa", NULL});
    struct table *rates = g_array_index(slices, struct agreement_slice, 0).figures.bias.unmeasured
                              ? NULL
                              : table_new((const char *[]){title, ">True positives",
                                                           ">False positives", ">Bias", NULL});

    for (guint i = 0; i < MIN(slices->len, limit); i++) {
        const struct agreement_slice *slice = &g_array_index(slices, struct agreement_slice, i);
        g_autofree char *name =
            names_tags ? g_strjoin("=", slice->name, slice->value, NULL) : g_strdup(slice->value);
        table_add(agreements, "%s", name);
        table_add(agreements, "%zu", slice->figures.items);
        add_figure(agreements, &slice->figures.agreement, NUMBER_PLAIN);
        add_figure(agreements, &slice->figures.kappa, NUMBER_PLAIN);
        if (!rates)
            continue;
        table_add(rates, "%s", name);
        add_figure(rates, &slice->figures.true_positive_rate, NUMBER_PLAIN);
        add_figure(rates, &slice->figures.false_positive_rate, NUMBER_PLAIN);
        add_figure(rates, &slice->figures.bias, NUMBER_SIGNED);
    }
    putchar('\n');
    table_print(agreements, 2);
    if (rates) {
        putchar('\n');
        table_print(rates, 2);
    }
}

/* By the upper end, so that a value with a few unlucky items does not lead. */
static int by_rising_agreement(const void *left, const void *right)
{
    double a = ((const struct agreement_slice *)left)->figures.agreement.high;
    double b = ((const struct agreement_slice *)right)->figures.agreement.high;
    return COMPARE(a, b);
}

static void print_tags(const GArray *tags, size_t limit)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)tags);

    g_array_sort(sorted, by_rising_agreement);
    print_slices("Tag", sorted, limit, true);
    if (tags->len > limit)
        print_text(STYLE_PLAIN, 2, "Of %u tag values, these most surely have a low agreement.",
                   tags->len);
}

static void print_among_truth(const GArray *pairs)
{
    struct table *table =
        table_new((const char *[]){"Annotators", ">Items", ">Agreement", ">Kappa", NULL});

    for (guint i = 0; i < pairs->len; i++) {
        const struct annotator_pair *pair = &g_array_index(pairs, struct annotator_pair, i);
        table_add(table, "%s, %s", pair->one, pair->other);
        table_add(table, "%zu", pair->figures.items);
        add_figure(table, &pair->figures.agreement, NUMBER_PLAIN);
        add_figure(table, &pair->figures.kappa, NUMBER_PLAIN);
    }
    print_heading("Among the annotators of the truth");
    table_print(table, 2);
}

static void print_disagreements(const struct agreement_answer *answer, size_t limit)
{
    size_t found = 0;

    for (guint i = 0; i < answer->compared->len; i++) {
        struct compared_item compared = g_array_index(answer->compared, struct compared_item, i);
        const struct item *item = compared.item;
        if (compared.pair.truth == compared.pair.judge || ++found > limit)
            continue;
        if (found == 1)
            print_heading("Where they differ");
        print_text(STYLE_PLAIN, 2, "%s%s%s%s: judged %s, truly %s", item->agent ?: "",
                   item->agent ? ", " : "", item->task ? "task " : "item ",
                   item->task ?: item->name, answer->labels.names[compared.pair.judge],
                   answer->labels.names[compared.pair.truth]);
        if (item->task)
            print_text(STYLE_PLAIN, 4, "%s", item->name);
    }
    if (found > limit)
        print_text(STYLE_PLAIN, 2, "And %zu more, which --limit or --json lists.", found - limit);
}

void agreement_print_text(const struct agreement_answer *answer, size_t limit)
{
    print_overall(answer);
    for (int first = 0; first < answer->labels.count; first += MOST_LABELS_ACROSS) {
        putchar('\n');
        print_confusion_part(answer, first, MIN(first + MOST_LABELS_ACROSS, answer->labels.count));
    }
    if (answer->agents->len > 1)
        print_slices("Agent", answer->agents, SIZE_MAX, false);
    if (answer->benchmarks->len > 1)
        print_slices("Benchmark", answer->benchmarks, SIZE_MAX, false);
    if (answer->tags->len > 0)
        print_tags(answer->tags, limit);
    if (answer->among_truth->len > 0)
        print_among_truth(answer->among_truth);
    print_disagreements(answer, limit);
    print_notes(answer->notes);
}
