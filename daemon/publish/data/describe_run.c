#include "daemon/publish/data/describe_run.h"

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

static json_t *describe_arguments(const struct run_entry *call, const struct run_entry *other)
{
    g_autofree bool *changed = entry_changed_arguments(call, other);
    json_t *arguments = json_array();

    for (size_t i = 0; i < call->argument_count; i++)
        json_array_append_new(arguments,
                              json_pack("{ss ss sb}", "name", call->arguments[i].name, "value",
                                        call->arguments[i].value, "differs", changed[i]));
    return arguments;
}

static json_t *describe_entry(const struct run_entry *entry, const struct run_entry *other)
{
    if (!entry)
        return json_null();
    json_t *described = json_pack("{sI sb ss*}", "position", (json_int_t)entry->position, "failed",
                                  entry->failed, "error", unless_empty(entry->error));
    json_object_update_new(
        described, entry->is_call ? json_pack("{ss so ss*}", "tool", entry->name, "arguments",
                                              describe_arguments(entry, other), "result",
                                              entry->result_position ? entry->text : NULL)
                                  : json_pack("{ss ss* ss*}", "role", entry->name, "reasoning",
                                              unless_empty(entry->reasoning), "content",
                                              unless_empty(entry->text)));
    return described;
}

json_t *describe_entries(struct entries entries)
{
    json_t *described = json_array();
    for (size_t i = 0; i < entries.count; i++)
        json_array_append_new(described, describe_entry(&entries.items[i], NULL));
    return described;
}

static json_t *describe_row(const struct aligned_row *row)
{
    static const struct {
        enum difference_kind kind;
        const char *name;
    } kinds[] = {{DIFFERS_ALONE, "alone"},
                 {DIFFERS_ARGUMENTS, "arguments"},
                 {DIFFERS_ERROR, "error"},
                 {DIFFERS_TEXT, "text"}};
    json_t *differences = json_array();

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (row->differences & kinds[i].kind)
            json_array_append_new(differences, json_string(kinds[i].name));
    }
    return json_pack("{so so so}", "a", describe_entry(row->entries[0], row->entries[1]), "b",
                     describe_entry(row->entries[1], row->entries[0]), "differences", differences);
}

json_t *describe_alignment(const struct alignment *alignment)
{
    json_t *rows = json_array();

    for (size_t i = 0; i < alignment->count; i++)
        json_array_append_new(rows, describe_row(&alignment->rows[i]));
    return json_pack("{ss sb so? so}", "summary", alignment->summary, "by_actions",
                     alignment->by_actions, "parting",
                     alignment->parting ? json_integer(alignment->parting - alignment->rows) : NULL,
                     "rows", rows);
}
