#include "daemon/logs/json/shape.h"

#include <string.h>

enum { OUTLINE_HEAD = 200, OUTLINE_MEMBERS = 40 };

struct shape *shape_new(void)
{
    return g_new0(struct shape, 1);
}

void shape_free(struct shape *shape)
{
    while (shape) {
        struct shape *next = shape->next;
        shape_free(shape->members);
        shape_free(shape->other_members);
        shape_free(shape->elements);
        shape_free(shape->copy);
        g_free(shape->key);
        g_free(shape->after);
        g_free(shape->hash_key);
        g_free(shape);
        shape = next;
    }
}

static struct shape *made(struct shape **place)
{
    if (!*place)
        *place = shape_new();
    return *place;
}

struct shape *shape_member(struct shape *shape, const char *key, size_t length)
{
    struct shape **place = &shape->members;
    for (; *place; place = &(*place)->next) {
        if ((*place)->key_length == length && memcmp((*place)->key, key, length) == 0)
            return *place;
    }
    made(place)->key = g_strndup(key, length);
    (*place)->key_length = length;
    (*place)->next_in_bucket = shape->buckets[shape_bucket(key, length)];
    shape->buckets[shape_bucket(key, length)] = *place;
    return *place;
}

struct shape *shape_at(struct shape *shape, const char *path)
{
    while (*path) {
        size_t length = MAX(strcspn(path, ".["), 1);
        if (g_str_has_prefix(path, "[]")) {
            shape = made(&shape->elements);
            length = 2;
        } else if (*path == '*' && length == 1) {
            shape = made(&shape->other_members);
        } else if (*path != '.') {
            shape = shape_member(shape, path, length);
        }
        path += length;
    }
    return shape;
}

static void set_option(struct shape *root, struct shape *base, struct shape *shape,
                       const char *option)
{
    const char *value = strchr(option, '=');

    if (g_str_has_prefix(option, "head=")) {
        shape->head = g_ascii_strtoull(value + 1, NULL, 10);
    } else if (g_str_has_prefix(option, "after=")) {
        g_free(shape->after);
        shape->after = g_strdup(value + 1);
    } else if (g_str_has_prefix(option, "as=")) {
        shape->same_as = shape_at(base, value + 1);
    } else if (g_str_equal(option, "hash")) {
        g_free(shape->hash_key);
        shape->hash_key = g_strconcat(shape->key, "#", NULL);
    } else if (g_str_equal(option, "each")) {
        shape->each = root->streams = true;
    } else {
        g_assert(g_str_equal(option, "type"));
        shape->type_only = true;
    }
}

void shape_add(struct shape *root, const char *under, const char *const *lines)
{
    struct shape *base = shape_at(root, under);

    for (; *lines; lines++) {
        if (!strchr(*lines, ' ')) {
            shape_at(base, *lines)->whole = true;
            continue;
        }
        g_auto(GStrv) words = g_strsplit(*lines, " ", -1);
        struct shape *shape = shape_at(base, words[0]);
        for (char **option = words + 1; *option; option++)
            set_option(root, base, shape, *option);
    }
}

void shape_list_records(struct shape *root, const char *path)
{
    struct shape *list = shape_at(root, path);

    list->each = root->streams = true;
    made(&list->other_members)->same_as = made(&list->elements);
}

struct shape *shape_copy_of(struct shape *object, const char *key, size_t length)
{
    const struct shape *newest = object->buckets[shape_bucket(key, length)];
    struct shape *member = shape_member(object, key, length);

    member->type_only |= object->buckets[shape_bucket(key, length)] != newest;
    if (!member->copy)
        made(&member->copy)->key = g_strconcat(member->key, "@", NULL);
    return member->copy;
}

void shape_add_copies(struct shape *root, const char *under, const char *const *lines)
{
    for (; *lines; lines++) {
        const char *mark = strchr(*lines, '@'), *key = mark;
        while (key > *lines && key[-1] != '.')
            key--;
        g_autofree char *parent = g_strndup(*lines, key - *lines);
        struct shape *copy =
            shape_copy_of(shape_at(shape_at(root, under), parent), key, mark - key);
        shape_at(copy, mark + 1)->whole = true;
    }
}

struct shape *shape_new_outline(int depth)
{
    struct shape *shape = shape_new();

    shape->head = OUTLINE_HEAD;
    shape->first_only = true;
    if (depth > 0) {
        shape->other_members = shape_new_outline(depth - 1);
        shape->other_members->most_members = OUTLINE_MEMBERS;
        made(&shape->elements)->same_as = shape->other_members;
    }
    return shape;
}
