#include "daemon/analysis/show/entries.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/base/texts.h"

enum { LONGEST_PATH = 60 }; /* in bytes; what lies deeper stays JSON */

/* A text keeps its quotes only where it could be taken for another kind of value. */
static const char *value_text(const json_t *value, struct arena *arena)
{
    static const char *const words[] = {"", "true", "false", "null", NULL};
    const char *text = json_string_value(value);

    if (text && !texts_contain(words, text) && isnan(text_to_number(text)))
        return arena_text(arena, text);
    g_autofree char *json = json_to_text(value);
    return arena_text(arena, json);
}

static void add_values(GArray *arguments, const char *path, const json_t *value,
                       struct arena *arena)
{
    const char *key;
    const json_t *member;

    if (strlen(path) > LONGEST_PATH || json_object_size(value) + json_array_size(value) == 0) {
        struct argument argument = {arena_text(arena, path), value_text(value, arena)};
        g_array_append_val(arguments, argument);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_autofree char *deeper = g_strdup_printf("%s[%zu]", path, i);
        add_values(arguments, deeper, json_array_get(value, i), arena);
    }
    json_object_foreach ((json_t *)value, key, member) {
        g_autofree char *deeper = g_strconcat(path, *path ? "." : "", key, NULL);
        add_values(arguments, deeper, member, arena);
    }
}

static struct digest digest_text(const char *text)
{
    return digest_of(text, strlen(text));
}

static void take_arguments(struct run_entry *entry, const char *text, struct arena *arena)
{
    json_auto_t *object = json_loads(*text ? text : "{}", 0, NULL);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(struct argument));
    g_autofree char *sorted = json_is_object(object) ? digest_json(object) : NULL;

    if (!sorted)
        g_array_append_vals(values, &(struct argument){"", text}, 1);
    else if (json_object_size(object) > 0)
        add_values(values, "", object, arena);
    struct argument *kept = ARENA_ARRAY(arena, struct argument, values->len);
    for (size_t i = 0; i < values->len; i++)
        kept[i] = g_array_index(values, struct argument, i);
    entry->arguments = kept;
    entry->argument_count = values->len;
    entry->digest = digest_text(sorted ?: text);
}

/* A log that only flags an error is stored with the word "error". */
static void take_text(struct run_entry *entry, const struct message *message)
{
    entry->text = message->content;
    entry->failed = *message->error;
    entry->error = g_str_equal(message->error, "error") ? "" : message->error;
}

static struct run_entry call_entry(const char *tool, size_t position)
{
    return (struct run_entry){true, position, tool, .text = "", .reasoning = "", .error = ""};
}

static struct run_entry entry_of_call(const struct conversation *conversation,
                                      const struct tool_call *call, struct arena *arena)
{
    struct run_entry entry = call_entry(call->name, call->message + 1);

    take_arguments(&entry, call->arguments, arena);
    if (call->result) {
        entry.result_position = (size_t)(call->result - conversation->messages) + 1;
        take_text(&entry, call->result);
    }
    return entry;
}

static struct run_entry entry_of_message(const struct message *message, size_t position)
{
    struct run_entry entry = {false, position, message->role, .reasoning = message->reasoning,
                              .digest = digest_text(message->content)};
    take_text(&entry, message);
    return entry;
}

static bool only_calls(const struct message *message)
{
    return message->call_count > 0 && !*message->content && !*message->reasoning &&
           !*message->error;
}

struct entries entries_of_conversation(const struct conversation *conversation, struct arena *arena)
{
    struct run_entry *items = ARENA_ARRAY(arena, struct run_entry,
                                          conversation->message_count + conversation->call_count);
    g_autofree bool *is_result = g_new0(bool, conversation->message_count);
    size_t count = 0;

    if (conversation->document)
        arena_json(arena, json_incref(conversation->document));
    for (size_t m = 0; m < conversation->message_count; m++) {
        const struct message *message = &conversation->messages[m];
        if (!is_result[m] && !only_calls(message))
            items[count++] = entry_of_message(message, m + 1);
        for (size_t i = 0; i < message->call_count; i++) {
            const struct tool_call *call = &conversation->calls[message->first_call + i];
            items[count++] = entry_of_call(conversation, call, arena);
            if (call->result)
                is_result[call->result - conversation->messages] = true;
        }
    }
    return (struct entries){items, count};
}

struct entries entries_of_actions(const struct run *run, struct arena *arena)
{
    struct run_entry *items = ARENA_ARRAY(arena, struct run_entry, run->action_count);

    for (size_t i = 0; i < run->action_count; i++) {
        items[i] = call_entry(arena_text(arena, run->actions[i].name), i + 1);
        items[i].failed = run->actions[i].failed;
    }
    return (struct entries){items, run->action_count};
}

bool *entry_changed_arguments(const struct run_entry *call, const struct run_entry *other)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    bool *changed = g_new0(bool, call->argument_count);

    if (!other)
        return changed;
    for (size_t i = 0; i < other->argument_count; i++)
        g_hash_table_insert(values, (char *)other->arguments[i].name,
                            (char *)other->arguments[i].value);
    for (size_t i = 0; i < call->argument_count; i++)
        changed[i] = g_strcmp0(call->arguments[i].value,
                               g_hash_table_lookup(values, call->arguments[i].name)) != 0;
    return changed;
}
