#include "daemon/analysis/decide/explain/pooled_signs.h"

#include <string.h>

struct pooled_signs {
    GHashTable *signs; /* an action to two struct pooled_sign: its calls and its errors */
};

struct pooled_signs *pooled_signs_new(void)
{
    struct pooled_signs *pool = g_new(struct pooled_signs, 1);
    pool->signs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return pool;
}

static void add_sign(struct pooled_signs *pool, const struct sign *sign,
                     const struct contrast *contrast)
{
    struct pooled_sign *pair = g_hash_table_lookup(pool->signs, sign->action);

    if (!pair) {
        pair = g_memdup2((struct pooled_sign[]){{sign->action, false}, {sign->action, true}},
                         2 * sizeof *pair);
        g_hash_table_insert(pool->signs, (char *)sign->action, pair);
    }
    struct pooled_sign *pooled = &pair[sign->is_error];
    pooled->tasks++;
    pooled->tasks_with_failure += sign->gap > 0;
    pooled->tasks_with_success += sign->gap < 0;
    strata_add(&pooled->sums, (struct stratum_group){sign->failing, contrast->failing},
               (struct stratum_group){sign->passing, contrast->passing});
}

void pooled_signs_add(struct pooled_signs *pool, const struct contrast *contrast)
{
    for (size_t i = 0; i < contrast->varying->len; i++)
        add_sign(pool, &g_array_index(contrast->varying, struct sign, i), contrast);
}

static int strongest_first(const void *left, const void *right)
{
    const struct pooled_sign *a = left, *b = right;
    double lead = strata_strength(&a->sums) - strata_strength(&b->sums);
    if (lead != 0)
        return lead > 0 ? -1 : 1;
    return a->action != b->action ? strcmp(a->action, b->action) : a->is_error - b->is_error;
}

GArray *pooled_signs_finish(struct pooled_signs *pool)
{
    GArray *signs = g_array_new(FALSE, FALSE, sizeof(struct pooled_sign));
    g_autoptr(GList) pairs = g_hash_table_get_values(pool->signs);

    for (const GList *each = pairs; each; each = each->next) {
        const struct pooled_sign *pair = each->data;
        for (int i = 0; i < 2; i++)
            g_array_append_vals(signs, &pair[i], pair[i].tasks > 1);
    }
    for (size_t tested = signs->len, i = tested; i-- > 0;) {
        const struct pooled_sign *sign = &g_array_index(signs, struct pooled_sign, i);
        if (!strata_beyond_chance(&sign->sums, tested) || (sign->is_error && sign->sums.excess < 0))
            g_array_remove_index_fast(signs, i);
    }
    g_array_sort(signs, strongest_first);
    g_hash_table_unref(pool->signs);
    g_free(pool);
    return signs;
}
