#include "daemon/analysis/agreement/slices.h"

#include "daemon/analysis/decide/notes.h"
#include "metrics/bootstrap/interval.h"

/* The items that share a name and a value. */
struct group {
    struct tag tag;
    GArray *pairs;
};

static int by_tag(const void *left, const void *right, void *unused)
{
    const struct tag *a = left, *b = right;
    (void)unused;
    return strcmp(a->name, b->name) ?: strcmp(a->value, b->value);
}

static void free_group(void *group)
{
    g_array_unref(((struct group *)group)->pairs);
    g_free(group);
}

static GTree *new_groups(void)
{
    return g_tree_new_full(by_tag, NULL, NULL, free_group);
}

static void add_to_group(GTree *groups, struct tag tag, struct label_pair pair)
{
    if (!tag.value)
        return;
    struct group *group = g_tree_lookup(groups, &tag);
    if (!group) {
        group = g_new(struct group, 1);
        *group = (struct group){tag, g_array_new(FALSE, FALSE, sizeof pair)};
        g_tree_insert(groups, &group->tag, group);
    }
    g_array_append_val(group->pairs, pair);
}

static int by_falling_size(const void *left, const void *right)
{
    return (int)(*(struct group *const *)right)->pairs->len -
           (int)(*(struct group *const *)left)->pairs->len;
}

static void keep_largest(GTree *groups, guint most)
{
    g_autoptr(GPtrArray) listed = g_ptr_array_new();

    for (GTreeNode *node = g_tree_node_first(groups); node; node = g_tree_node_next(node))
        g_ptr_array_add(listed, g_tree_node_value(node));
    g_ptr_array_sort(listed, by_falling_size);
    for (guint i = most; i < listed->len; i++)
        g_tree_remove(groups, &((struct group *)listed->pdata[i])->tag);
}

static struct agreement_slice measure_slice(const struct agreement_answer *answer, struct tag tag,
                                            struct label_pairs pairs, struct bootstrap *bootstrap)
{
    size_t labels = answer->labels.count;
    size_t *confusion = ARENA_ARRAY(answer->items->arena, size_t, labels * labels);

    for (size_t i = 0; i < pairs.count; i++)
        confusion[pairs.items[i].truth * labels + pairs.items[i].judge]++;
    return (struct agreement_slice){tag.name,
                                    tag.value,
                                    agreement_measure(pairs, bootstrap),
                                    confusion,
                                    {estimate_unmeasured("there is nothing to compare")}};
}

static GArray *measure_groups(const struct agreement_answer *answer, GTree *groups,
                              struct bootstrap *bootstrap)
{
    GArray *slices = g_array_new(FALSE, FALSE, sizeof(struct agreement_slice));

    for (GTreeNode *node = g_tree_node_first(groups); node; node = g_tree_node_next(node)) {
        const struct group *group = g_tree_node_value(node);
        struct label_pairs pairs = {(void *)group->pairs->data, group->pairs->len,
                                    answer->positive};
        struct agreement_slice slice = measure_slice(answer, group->tag, pairs, bootstrap);
        g_array_append_val(slices, slice);
    }
    return slices;
}

static void measure_favour(struct agreement_answer *answer, struct label_pairs all,
                           struct bootstrap *bootstrap)
{
    g_autofree bool *is_own = g_new(bool, all.count);

    for (guint a = 0; a < answer->agents->len; a++) {
        struct agreement_slice *agent = &g_array_index(answer->agents, struct agreement_slice, a);
        for (size_t i = 0; i < all.count; i++)
            is_own[i] = g_array_index(answer->compared, struct compared_item, i).item->agent ==
                        agent->value;
        agent->favour = agreement_favour(all, is_own, answer->agents->len, bootstrap);
    }
}

void agreement_measure_slices(struct agreement_answer *answer, struct bootstrap *bootstrap)
{
    g_autoptr(GTree) agents = new_groups();
    g_autoptr(GTree) benchmarks = new_groups();
    g_autoptr(GTree) tags = new_groups();
    g_autofree struct label_pair *pairs = g_new(struct label_pair, answer->compared->len);
    struct label_pairs all = {pairs, answer->compared->len, answer->positive};

    for (size_t i = 0; i < all.count; i++) {
        struct compared_item compared = g_array_index(answer->compared, struct compared_item, i);
        pairs[i] = compared.pair;
        add_to_group(agents, (struct tag){"agent", compared.item->agent}, pairs[i]);
        add_to_group(benchmarks, (struct tag){"benchmark", compared.item->benchmark}, pairs[i]);
        for (size_t t = 0; t < compared.item->tag_count; t++)
            add_to_group(tags, compared.item->tags[t], pairs[i]);
    }
    if (g_tree_nnodes(tags) > AGREEMENT_MAX_TAG_VALUES)
        note(answer->notes, "Of %d tag values, the %d most frequent are measured.",
             g_tree_nnodes(tags), AGREEMENT_MAX_TAG_VALUES);
    keep_largest(tags, AGREEMENT_MAX_TAG_VALUES);
    answer->whole = measure_slice(answer, (struct tag){0}, all, bootstrap);
    answer->agents = measure_groups(answer, agents, bootstrap);
    answer->benchmarks = measure_groups(answer, benchmarks, bootstrap);
    answer->tags = measure_groups(answer, tags, bootstrap);
    if (answer->agents->len > 1 && all.positive != NO_LABEL)
        measure_favour(answer, all, bootstrap);
}
