#include "daemon/cli/print/agreement/print.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/data/describe.h"

static json_t *describe_figure(const struct estimate *estimate)
{
    json_t *figure = describe_estimate(estimate);
    json_object_del(figure, "tasks");
    return figure;
}

static json_t *describe_confusion(const struct label_names *labels, const size_t *counts)
{
    json_t *table = json_object();

    for (int truth = 0; truth < labels->count; truth++) {
        for (int judge = 0; judge < labels->count; judge++)
            json_object_set_new(json_object_at(table, labels->names[truth]), labels->names[judge],
                                json_integer((json_int_t)*counts++));
    }
    return table;
}

/* Adds them to the object, and returns that. */
static json_t *with_figures(json_t *object, const struct agreement_answer *answer,
                            const struct agreement_slice *slice)
{
    const struct agreement *figures = &slice->figures;

    json_object_update_new(
        object,
        json_pack("{sI, sI, so, so, so, so, so, so, so}", "items", (json_int_t)figures->items,
                  "tasks", (json_int_t)figures->units, "agreement",
                  describe_figure(&figures->agreement), "kappa", describe_figure(&figures->kappa),
                  "true_positive_rate", describe_figure(&figures->true_positive_rate),
                  "false_positive_rate", describe_figure(&figures->false_positive_rate), "bias",
                  describe_figure(&figures->bias), "truth_rate",
                  json_number_or_null(figures->truth_rate), "judge_rate",
                  json_number_or_null(figures->judge_rate)));
    json_object_set_new(object, "confusion", describe_confusion(&answer->labels, slice->confusion));
    return object;
}

static json_t *describe_slices(const struct agreement_answer *answer, const GArray *slices)
{
    json_t *list = json_array();

    for (guint i = 0; i < slices->len; i++) {
        const struct agreement_slice *slice = &g_array_index(slices, struct agreement_slice, i);
        json_t *entry = slices == answer->tags
                            ? json_pack("{ss, ss}", "tag", slice->name, "value", slice->value)
                            : json_pack("{ss}", slice->name, slice->value);
        json_array_append_new(list, with_figures(entry, answer, slice));
        if (slices == answer->agents)
            json_object_update_new(entry, json_pack("{so, sb}", "favour",
                                                    describe_figure(&slice->favour.excess),
                                                    "favour_is_sure", slice->favour.is_sure));
    }
    return list;
}

static json_t *describe_among_truth(const GArray *pairs)
{
    json_t *list = json_array();

    for (guint i = 0; i < pairs->len; i++) {
        const struct annotator_pair *pair = &g_array_index(pairs, struct annotator_pair, i);
        json_array_append_new(list,
                              json_pack("{s[ss], sI, so, so}", "annotators", pair->one, pair->other,
                                        "items", (json_int_t)pair->figures.items, "agreement",
                                        describe_figure(&pair->figures.agreement), "kappa",
                                        describe_figure(&pair->figures.kappa)));
    }
    return list;
}

static json_t *describe_disagreement(const struct agreement_answer *answer,
                                     const struct compared_item *compared)
{
    const struct items *items = answer->items;
    const struct item *item = compared->item;
    json_t *votes = json_object();

    for (size_t a = 0; a + 1 < items->annotator_count; a++)
        json_object_set_new(votes, items->annotators[a], json_string(item->labels[a]));
    return json_pack("{ss, ss*, ss*, ss*, ss*, ss, ss, so}", "item", item->name, "run_key",
                     items->are_runs ? item->name : NULL, "agent", item->agent, "benchmark",
                     item->benchmark, "task", item->task, "truth",
                     answer->labels.names[compared->pair.truth], "judge",
                     answer->labels.names[compared->pair.judge], "votes", votes);
}

void agreement_print_json(const struct agreement_answer *answer)
{
    json_t *truth = json_texts(answer->items->annotators), *disagreements = json_array();

    json_array_remove(truth, answer->items->annotator_count - 1);
    for (guint i = 0; i < answer->compared->len; i++) {
        const struct compared_item *compared =
            &g_array_index(answer->compared, struct compared_item, i);
        if (compared->pair.truth != compared->pair.judge)
            json_array_append_new(disagreements, describe_disagreement(answer, compared));
    }
    json_auto_t *document = with_figures(
        json_pack("{so, ss, ss?}", "truth", truth, "judge", agreement_judge(answer), "positive",
                  answer->positive == NO_LABEL ? NULL : answer->labels.names[answer->positive]),
        answer, &answer->whole);
    json_object_update_new(
        document,
        json_pack("{sb, s{sI, sI, sI}, so, so, so, so, so, so}", "representative",
                  answer->is_representative, "left_out", "tied", (json_int_t)answer->tied,
                  "only_truth", (json_int_t)answer->only_truth, "only_judge",
                  (json_int_t)answer->only_judge, "agents", describe_slices(answer, answer->agents),
                  "benchmarks", describe_slices(answer, answer->benchmarks), "tags",
                  describe_slices(answer, answer->tags), "among_truth",
                  describe_among_truth(answer->among_truth), "disagreements", disagreements,
                  "notes", describe_texts(answer->notes)));
    print_json(document);
}
