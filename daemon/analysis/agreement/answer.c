#include "daemon/analysis/agreement/answer.h"

#include "daemon/analysis/agreement/slices.h"
#include "daemon/analysis/decide/notes.h"
#include "daemon/base/text.h"

static bool check_annotators(const struct items *items, struct error *err)
{
    if (items->met->len == 0)
        return error_set(err, ERR_INPUT, "%s",
                         items->are_runs ? "none of these runs has such an annotation"
                                         : "the table holds no label");
    for (size_t a = 0; a < items->annotator_count; a++) {
        guint i = 0;
        while (i < items->all->len && !((struct item *)items->all->pdata[i])->labels[a])
            i++;
        if (i == items->all->len)
            return names_unknown("annotator with such labels", items->annotators[a], items->met,
                                 err);
    }
    return true;
}

static bool choose_positive(struct agreement_answer *answer, const char *typed, struct error *err)
{
    struct label_names *labels = &answer->labels;
    const char *usual = answer->items->positive ?: labels->are_booleans ? "true" : NULL;

    answer->positive = label_names_find(labels, typed ?: usual);
    if (!typed || answer->positive != NO_LABEL)
        return true;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (int label = 0; label < labels->count; label++)
        g_ptr_array_add(known, (char *)labels->names[label]);
    return names_unknown("label", typed, known, err);
}

/* An item with no task is a task of its own, which is shared by the agents that have that item. */
static const char *unit_of(const struct items *items, const struct item *item)
{
    g_autofree char *unit =
        g_strjoin("\n", item->benchmark ?: "", item->group ? "group" : "task",
                  item->group ?: item->task ?: item->name, NULL);
    return arena_text(items->arena, unit);
}

static void compare_item(struct agreement_answer *answer, const struct item *item, int *votes)
{
    size_t truths = answer->items->annotator_count - 1, cast = 0;

    for (size_t a = 0; a < truths; a++) {
        votes[a] = label_names_find(&answer->labels, item->labels[a]);
        cast += votes[a] != NO_LABEL;
    }
    int truth = label_of_most(votes, truths);
    int judge = label_names_find(&answer->labels, item->labels[truths]);
    answer->only_truth += cast > 0 && judge == NO_LABEL;
    answer->only_judge += cast == 0 && judge != NO_LABEL;
    answer->tied += cast > 0 && judge != NO_LABEL && truth == NO_LABEL;
    if (truth == NO_LABEL || judge == NO_LABEL)
        return;
    struct compared_item compared = {item, {unit_of(answer->items, item), truth, judge}};
    g_array_append_val(answer->compared, compared);
}

static bool compare_items(struct agreement_answer *answer, struct error *err)
{
    const struct items *items = answer->items;
    g_autofree int *votes = g_new(int, items->annotator_count);

    for (guint i = 0; i < items->all->len; i++)
        compare_item(answer, items->all->pdata[i], votes);
    answer->is_representative = items->are_runs ? items->is_drawn : answer->only_judge == 0;
    if (answer->compared->len > 0)
        return true;
    if (answer->tied > 0)
        return error_set(err, ERR_INPUT, "the annotators of --truth are tied on every %s",
                         agreement_noun(answer));
    return error_set(err, ERR_INPUT, "no %s has a label both from --truth and from --judge%s",
                     agreement_noun(answer),
                     items->are_runs ? "" : "; rows of one item must name the same agent, or none");
}

static void compare_truths(struct agreement_answer *answer, size_t one, size_t other,
                           struct bootstrap *bootstrap)
{
    const struct items *items = answer->items;
    g_autofree struct label_pair *both = g_new(struct label_pair, items->all->len);
    size_t count = 0;

    for (guint i = 0; i < items->all->len; i++) {
        const struct item *item = items->all->pdata[i];
        if (item->labels[one] && item->labels[other])
            both[count++] = (struct label_pair){
                unit_of(items, item), label_names_find(&answer->labels, item->labels[one]),
                label_names_find(&answer->labels, item->labels[other])};
    }
    if (count == 0)
        return;
    struct annotator_pair pair = {
        items->annotators[one], items->annotators[other],
        agreement_measure((struct label_pairs){both, count, NO_LABEL}, bootstrap)};
    g_array_append_val(answer->among_truth, pair);
}

static void note_bias(struct agreement_answer *answer)
{
    const struct estimate *bias = &answer->whole.figures.bias;

    if (bias->low > 0 || bias->high < 0)
        note(answer->notes,
             "%s surely says '%s' too %s: for %.1f%% of these %ss, where the truth is %.1f%%.",
             agreement_judge(answer), answer->labels.names[answer->positive],
             bias->value > 0 ? "often" : "seldom", 100 * answer->whole.figures.judge_rate,
             agreement_noun(answer), 100 * answer->whole.figures.truth_rate);
    for (guint i = 0; i < answer->agents->len; i++) {
        const struct agreement_slice *agent =
            &g_array_index(answer->agents, struct agreement_slice, i);
        const struct estimate *excess = &agent->favour.excess;
        bool mirrors_other = answer->agents->len == 2 && excess->value < 0;
        if (agent->favour.is_sure && !mirrors_other)
            note(answer->notes,
                 "%s treats %s unlike the other agents, which can change a ranking: its bias is "
                 "%+.3f (%+.3f to %+.3f) from theirs.",
                 agreement_judge(answer), agent->value, excess->value, excess->low, excess->high);
    }
}

static void note_gaps(struct agreement_answer *answer)
{
    const char *noun = agreement_noun(answer);

    if (answer->tied > 0)
        note(answer->notes, "Left out: %zu %s%s on which the truth is tied.", answer->tied, noun,
             text_plural((double)answer->tied));
    if (answer->only_truth > 0)
        note(answer->notes, "Left out: %zu %s%s that %s did not label.", answer->only_truth, noun,
             text_plural((double)answer->only_truth), agreement_judge(answer));
    if (!answer->is_representative)
        note(answer->notes,
             "%s labelled %zu more %ss, and relix cannot tell that these are a random sample. If "
             "they were picked by hand, the figures say nothing about the rest.",
             agreement_judge(answer), answer->only_judge, noun);
}

struct agreement_answer *agreement_answer_new(const struct items *items, const char *positive,
                                              const struct method *method, struct error *err)
{
    struct agreement_answer *answer = g_new0(struct agreement_answer, 1);

    answer->items = items;
    answer->compared = g_array_new(FALSE, FALSE, sizeof(struct compared_item));
    answer->among_truth = g_array_new(FALSE, FALSE, sizeof(struct annotator_pair));
    answer->notes = g_ptr_array_new_with_free_func(g_free);
    if (!check_annotators(items, err) || !label_names_collect(&answer->labels, items, err) ||
        !choose_positive(answer, positive, err) || !compare_items(answer, err)) {
        agreement_answer_free(answer);
        return NULL;
    }
    struct bootstrap *bootstrap = bootstrap_new("", method);
    note_gaps(answer);
    agreement_measure_slices(answer, bootstrap);
    for (size_t one = 0; one < items->annotator_count - 1; one++) {
        for (size_t other = one + 1; other < items->annotator_count - 1; other++)
            compare_truths(answer, one, other, bootstrap);
    }
    bootstrap_free(bootstrap);
    note_bias(answer);
    return answer;
}

void agreement_answer_free(struct agreement_answer *answer)
{
    if (!answer)
        return;
    g_array_unref(answer->compared);
    g_clear_pointer(&answer->agents, g_array_unref);
    g_clear_pointer(&answer->benchmarks, g_array_unref);
    g_clear_pointer(&answer->tags, g_array_unref);
    g_array_unref(answer->among_truth);
    g_ptr_array_unref(answer->notes);
    g_free(answer);
}
