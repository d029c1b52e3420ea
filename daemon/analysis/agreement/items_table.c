#include "daemon/analysis/agreement/items.h"
#include "daemon/logs/read.h"
#include "daemon/logs/record/kinds/label_record.h"

struct table_sink {
    struct sink sink;
    struct items *items;
    struct receipt *receipt;
    const char *source;
    GHashTable *by_name; /* of items, under their benchmark and agent */
};

static bool on_begin(struct sink *sink, const struct source *source, struct error *err)
{
    (void)err;
    ((struct table_sink *)sink)->source = source->name;
    return true;
}

static bool on_end(struct sink *sink, const struct source *source, struct error *err)
{
    (void)sink, (void)source, (void)err;
    return true;
}

static bool on_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    struct table_sink *table = (struct table_sink *)sink;

    (void)err;
    table->receipt->counts.rejected++;
    receipt_add_reject(table->receipt, table->source, reject);
    return true;
}

static void on_notice(struct sink *sink, const char *text)
{
    receipt_add_notice(((struct table_sink *)sink)->receipt, text);
}

static struct item *item_of(struct table_sink *table, const struct label_row *row)
{
    g_autofree char *key =
        g_strjoin("\n", row->about.benchmark ?: "", row->about.agent ?: "", row->item, NULL);
    struct item *item = g_hash_table_lookup(table->by_name, key);

    if (!item) {
        item = items_add(table->items, row->item);
        g_hash_table_insert(table->by_name, g_steal_pointer(&key), item);
    }
    return item;
}

static bool on_row(struct sink *sink, const void *record, uint64_t line, struct error *err)
{
    struct table_sink *table = (struct table_sink *)sink;
    const struct label_row *row = record;
    int place = row->label ? items_meet(table->items, row->annotator) : -1;

    (void)line, (void)err;
    if (place < 0)
        return true;
    struct item *item = item_of(table, row);
    if (item->labels[place] && !g_str_equal(item->labels[place], row->label))
        on_notice(sink, "an annotator gives an item more than one label; the last one stands");
    item_describe(table->items, item, &row->about);
    item->labels[place] = arena_text(table->items->arena, row->label);
    return true;
}

bool items_read_tables(struct items *items, char *const *paths, struct receipt *receipt,
                       struct error *err)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct read_options *options = read_options_new();
    struct table_sink table = {{.begin = on_begin,
                                .record = on_row,
                                .reject = on_reject,
                                .notice = on_notice,
                                .end = on_end},
                               items,
                               receipt,
                               .by_name = by_name};
    bool read = true;

    options->kind = &label_kind;
    for (; read && *paths; paths++)
        read = logs_read_path(*paths, options, &table.sink, err);
    read_options_free(options);
    return read;
}
