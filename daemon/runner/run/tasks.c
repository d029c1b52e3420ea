#include "daemon/runner/run/tasks.h"

#include <string.h>

#include "daemon/runner/protocols/exact_json.h"
#include "daemon/runner/run/task_file.h"

struct task_list {
    GPtrArray *tasks;
    GHashTable *by_name;
};

static void task_free(void *data)
{
    struct task *task = data;
    g_free(task->name);
    g_free(task->prompt);
    g_free(task->target);
    g_free(task->group);
    json_decref(task->tags);
    g_ptr_array_unref(task->paraphrases);
    g_free(task->whole);
    g_free(task);
}

/* Text, or a number or boolean as it was written. Null and blank text are absent. */
static bool take_text(const json_t *value, const char *field, char **out, struct error *err)
{
    if (!value || json_is_null(value))
        return true;
    if (json_is_object(value) || json_is_array(value))
        return error_set(err, ERR_INPUT, "%s: expected text", field);
    if (json_is_string(value) && strlen(json_string_value(value)) != json_string_length(value))
        return error_set(err, ERR_INPUT, "%s: the text holds a NUL", field);

    g_autofree char *text = exact_json_plain(value);
    if (text[strspn(text, " \t\r\n")])
        *out = g_steal_pointer(&text);
    return true;
}

static bool take_paraphrases(struct task *task, const json_t *value, struct error *err)
{
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
        char *text = NULL;
        if (!take_text(json_is_array(value) ? json_array_get(value, i) : value, "paraphrases",
                       &text, err))
            return false;
        if (text && strcmp(text, task->prompt) == 0) {
            g_free(text);
            return error_set(err, ERR_INPUT, "paraphrases: one is the same as the prompt");
        }
        if (text)
            g_ptr_array_add(task->paraphrases, text);
    }
    return true;
}

static bool take_tags(struct task *task, json_t *tags, struct error *err)
{
    const char *name;
    json_t *value;

    if (tags && !json_is_null(tags) && !json_is_object(tags))
        return error_set(err, ERR_INPUT, "tags: expected an object, or columns such as tags.level");
    task->tags = json_object_size(tags) ? json_object() : NULL;
    json_object_foreach (tags, name, value) {
        g_autofree char *text = NULL;
        if (!take_text(value, "tags", &text, err))
            return false;
        json_object_set_new(task->tags, name, text ? json_string(text) : json_null());
    }
    return true;
}

static bool take_fields(struct task *task, json_t *record, struct error *err)
{
    const json_t *target = json_object_get(record, "target");

    if (!take_text(json_object_get(record, "task"), "task", &task->name, err) ||
        !take_text(json_object_get(record, "prompt"), "prompt", &task->prompt, err) ||
        !take_text(json_object_get(record, "group"), "group", &task->group, err))
        return false;
    if (!task->name || !task->prompt)
        return error_set(err, ERR_INPUT, "%s: missing; each task needs a task and a prompt",
                         task->name ? "prompt" : "task");
    if (json_is_object(target) || json_is_array(target))
        task->target = exact_json_write(target);
    else if (!take_text(target, "target", &task->target, err))
        return false;
    g_strstrip(task->name);
    if (task->target)
        g_strstrip(task->target);
    task->whole = exact_json_write(record);
    return take_tags(task, json_object_get(record, "tags"), err) &&
           take_paraphrases(task, json_object_get(record, "paraphrases"), err);
}

static bool take_task(void *context, json_t *record, uint64_t line, struct error *err)
{
    struct task_list *list = context;
    struct task *task = g_new(struct task, 1);

    *task = (struct task){.paraphrases = g_ptr_array_new_with_free_func(g_free), .line = line};
    g_ptr_array_add(list->tasks, task);
    if (!take_fields(task, record, err))
        return false;
    const struct task *same = g_hash_table_lookup(list->by_name, task->name);
    if (same)
        return error_set(err, ERR_INPUT, "the task '%.100s' is also on line %" G_GUINT64_FORMAT,
                         task->name, same->line);
    g_hash_table_insert(list->by_name, task->name, task);
    return true;
}

GPtrArray *tasks_read(const char *path, struct error *err)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(task_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    if (!task_file_read(path, take_task, &(struct task_list){tasks, by_name}, err))
        return NULL;
    if (tasks->len > 0)
        return g_steal_pointer(&tasks);
    error_set(err, ERR_INPUT, "%s holds no task", path);
    return NULL;
}
