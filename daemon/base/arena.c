#include "daemon/base/arena.h"

struct arena {
    GStringChunk *texts;
    GPtrArray *blocks;
    json_t *values;
};

struct arena *arena_new(void)
{
    struct arena *arena = g_new(struct arena, 1);
    *arena = (struct arena){g_string_chunk_new(4096), g_ptr_array_new_with_free_func(g_free),
                            json_array()};
    return arena;
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    g_string_chunk_free(arena->texts);
    g_ptr_array_unref(arena->blocks);
    json_decref(arena->values);
    g_free(arena);
}

void *arena_array(struct arena *arena, size_t count, size_t item_size)
{
    void *block = g_malloc0_n(count + 1, item_size);
    g_ptr_array_add(arena->blocks, block);
    return block;
}

const char *arena_text(struct arena *arena, const char *text)
{
    return text ? g_string_chunk_insert_const(arena->texts, text) : NULL;
}

const char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_text(arena, text);
}

const char *const *arena_texts(struct arena *arena, const GPtrArray *texts)
{
    const char **list = ARENA_ARRAY(arena, const char *, texts->len);
    for (size_t i = 0; i < texts->len; i++)
        list[i] = texts->pdata[i];
    return list;
}

const json_t *arena_json(struct arena *arena, json_t *value)
{
    json_array_append_new(arena->values, value);
    return value;
}
