#include "daemon/analysis/agreement/label_names.h"

#include "daemon/base/text.h"
#include "daemon/logs/record/value.h"

static bool read_boolean(const char *spelled, bool *value)
{
    json_auto_t *text = json_string(spelled);
    struct error unused;
    return value_boolean(text, value, &unused);
}

/* Equal for "Tie" and "tie", for "2" and "2,0", and among booleans for "yes" and "1". */
static char *meaning_of(const struct label_names *labels, const char *spelled)
{
    g_autofree char *dotted = g_strdelimit(g_strdup(spelled), ",", '.');
    double number = text_to_number(dotted);
    bool value;

    if (labels->are_booleans && read_boolean(spelled, &value))
        return g_strdup(value ? "true" : "false");
    return isnan(number) ? g_utf8_casefold(spelled, -1) : g_strdup_printf("%.15g", number + 0.0);
}

int label_names_find(const struct label_names *labels, const char *spelled)
{
    for (int label = 0; spelled && label < labels->count; label++) {
        if (g_str_equal(labels->names[label], spelled))
            return label;
    }
    g_autofree char *meaning = spelled ? meaning_of(labels, spelled) : NULL;
    for (int label = 0; spelled && label < labels->count; label++) {
        if (g_str_equal(labels->meanings[label], meaning))
            return label;
    }
    return NO_LABEL;
}

/* The distinct labels of the annotators from `first` up to `end`, sorted. The caller frees the list
 * alone. */
static GList *list_spellings(const struct items *items, size_t first, size_t end)
{
    g_autoptr(GHashTable) spellings = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < items->all->len; i++) {
        const struct item *item = items->all->pdata[i];
        for (size_t a = first; a < end; a++) {
            if (item->labels[a])
                g_hash_table_add(spellings, (char *)item->labels[a]);
        }
    }
    return g_list_sort(g_hash_table_get_keys(spellings), (GCompareFunc)strcmp);
}

bool label_names_collect(struct label_names *labels, const struct items *items, struct error *err)
{
    size_t judge = items->annotator_count - 1;
    g_autoptr(GList) spellings = list_spellings(items, 0, judge);
    bool unused;

    *labels = (struct label_names){.are_booleans = true};
    for (const GList *each = spellings; each; each = each->next)
        labels->are_booleans &= read_boolean(each->data, &unused);
    spellings = g_list_concat(spellings, list_spellings(items, judge, judge + 1));
    for (const GList *each = spellings; each; each = each->next) {
        if (label_names_find(labels, each->data) != NO_LABEL)
            continue;
        if (labels->count == AGREEMENT_MAX_LABELS)
            return error_set(err, ERR_INPUT,
                             "there are more than %d different labels, such as '%.60s'; a label "
                             "is one of a few classes, and no score or free text",
                             AGREEMENT_MAX_LABELS, (const char *)each->data);
        g_autofree char *meaning = meaning_of(labels, each->data);
        labels->names[labels->count] = each->data;
        labels->meanings[labels->count++] = arena_text(items->arena, meaning);
    }
    return true;
}
