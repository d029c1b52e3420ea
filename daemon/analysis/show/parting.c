#include "daemon/analysis/show/parting.h"

#include "daemon/analysis/decide/names.h"

enum { NAMED_ARGUMENTS = 4 };

static const struct run_entry *either_of(const struct aligned_row *row)
{
    return row->entries[0] ?: row->entries[1];
}

/* Many scaffolds let a model reason by calling a tool of this name, which does nothing. */
static bool acts(const struct run_entry *entry)
{
    return entry->is_call && !g_str_equal(entry->name, "think");
}

static const struct aligned_row *first_row(const struct alignment *alignment, bool of_call,
                                           unsigned differences)
{
    for (size_t i = 0; i < alignment->count; i++) {
        const struct aligned_row *row = &alignment->rows[i];
        if (acts(either_of(row)) == of_call && row->differences & differences)
            return row;
    }
    return NULL;
}

static const char *unit_of(const struct alignment *alignment)
{
    return alignment->by_actions ? "step" : "message";
}

static void append_place(GString *text, const struct alignment *alignment,
                         const struct aligned_row *row)
{
    const struct run_entry *a = row->entries[0], *b = row->entries[1];

    g_string_append_printf(text, "%s %zu", unit_of(alignment), either_of(row)->position);
    if (!a || !b)
        g_string_append(text, a ? " of A" : " of B");
    else if (a->position != b->position)
        g_string_append_printf(text, " of A and %zu of B", b->position);
}

static void append_next_call(GString *text, const struct alignment *alignment, int side)
{
    for (const struct aligned_row *row = alignment->parting;
         row < alignment->rows + alignment->count; row++) {
        const struct run_entry *entry = row->entries[side];
        if (entry && acts(entry)) {
            g_string_append_printf(text, "%c calls %s in %s %zu", side ? 'B' : 'A', entry->name,
                                   unit_of(alignment), entry->position);
            return;
        }
    }
    g_string_append_printf(text, "%c makes no more calls", side ? 'B' : 'A');
}

static void append_changed_arguments(GString *text, const struct aligned_row *row)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);

    for (int side = 0; side < 2; side++) {
        g_autofree bool *changed = entry_changed_arguments(row->entries[side], row->entries[!side]);
        for (size_t i = 0; i < row->entries[side]->argument_count; i++) {
            char *name = (char *)row->entries[side]->arguments[i].name;
            if (changed[i] && *name && g_hash_table_add(named, name))
                g_ptr_array_add(names, name);
        }
    }
    g_autofree char *list = names_join(names, NAMED_ARGUMENTS);
    g_string_append_printf(text, "both call %s, with different arguments%s%s", either_of(row)->name,
                           *list ? ": " : "", list);
}

static void append_parting_of_calls(GString *text, const struct alignment *alignment)
{
    const struct aligned_row *row = alignment->parting;

    if (row->differences & DIFFERS_ALONE) {
        g_string_append(text, "They part where ");
        append_next_call(text, alignment, 0);
        g_string_append(text, " and ");
        append_next_call(text, alignment, 1);
        return;
    }
    append_place(g_string_append(text, "They part at "), alignment, row);
    g_string_append(text, ", where ");
    if (row->differences & DIFFERS_ARGUMENTS)
        append_changed_arguments(text, row);
    else
        g_string_append_printf(text, "%s gives an error in %s alone", either_of(row)->name,
                               row->entries[0]->failed ? "A" : "B");
}

static void append_other_result(GString *text, const struct alignment *alignment,
                                const struct aligned_row *row)
{
    g_string_append_printf(text, "the same call of %s gives another result, at ",
                           either_of(row)->name);
    append_place(text, alignment, row);
}

/* Runs often part over a look-up, and fail over the last thing that they change. */
static void append_last_arguments(GString *text, const struct alignment *alignment)
{
    const struct aligned_row *row = alignment->rows + alignment->count - 1;

    while (row > alignment->parting &&
           !(acts(either_of(row)) && row->differences & DIFFERS_ARGUMENTS))
        row--;
    if (row == alignment->parting)
        return;
    append_place(g_string_append(text, ". Later, at "), alignment, row);
    append_changed_arguments(g_string_append(text, ", "), row);
}

void parting_find(struct alignment *alignment, struct arena *arena)
{
    const struct aligned_row *call = first_row(alignment, true, ~DIFFERS_TEXT);
    const struct aligned_row *result = first_row(alignment, true, DIFFERS_TEXT);
    const struct aligned_row *message = first_row(alignment, false, ~0U);
    g_autoptr(GString) text = g_string_new(NULL);

    alignment->parting = call ?: result ?: message;
    if (call) {
        append_parting_of_calls(text, alignment);
        if (result && result < call)
            append_other_result(g_string_append(text, ". Before that, "), alignment, result);
        append_last_arguments(text, alignment);
    } else if (result) {
        append_other_result(g_string_append(text, "They make the same calls, but "), alignment,
                            result);
    } else if (message) {
        append_place(g_string_append(text, "They differ only in their words, first at "), alignment,
                     message);
    } else {
        g_string_append(text, alignment->by_actions ? "They take the same actions"
                                                    : "They are the same throughout");
    }
    alignment->summary = arena_printf(arena, "%s.", text->str);
}
