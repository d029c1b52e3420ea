#include "daemon/analysis/agreement/items.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/base/texts.h"

enum { MOST_NAMES_KEPT = 1000 };

struct items items_new(const char *const *annotators)
{
    return (struct items){arena_new(), annotators, texts_count(annotators), g_ptr_array_new(),
                          g_ptr_array_new()};
}

void items_clear(struct items *items)
{
    g_ptr_array_unref(items->all);
    g_ptr_array_unref(items->met);
    arena_free(items->arena);
}

struct item *items_add(struct items *items, const char *name)
{
    struct item *item =
        arena_array(items->arena, 0, sizeof *item + items->annotator_count * sizeof *item->labels);

    item->name = arena_text(items->arena, name);
    g_ptr_array_add(items->all, item);
    return item;
}

void item_describe(struct items *items, struct item *item, const struct run *run)
{
    struct arena *arena = items->arena;

    item->agent = item->agent ?: arena_text(arena, run->agent);
    item->benchmark = item->benchmark ?: arena_text(arena, run->benchmark);
    item->task = item->task ?: arena_text(arena, run->task);
    item->group = item->group ?: arena_text(arena, run->group);
    if (item->tag_count >= run->tag_count)
        return;
    struct tag *tags = ARENA_ARRAY(arena, struct tag, run->tag_count);
    for (size_t i = 0; i < run->tag_count; i++)
        tags[i] = (struct tag){arena_text(arena, run->tags[i].name),
                               arena_text(arena, run->tags[i].value)};
    item->tags = tags;
    item->tag_count = run->tag_count;
}

int items_meet(struct items *items, const char *annotator)
{
    int (*compare)(const char *, const char *) = items->are_runs ? strcmp : g_ascii_strcasecmp;
    int place = (int)items->annotator_count - 1;

    while (place >= 0 && compare(items->annotators[place], annotator) != 0)
        place--;
    if (items->met->len < MOST_NAMES_KEPT && !names_contain(items->met, annotator))
        g_ptr_array_add(items->met, (char *)arena_text(items->arena, annotator));
    return place;
}
