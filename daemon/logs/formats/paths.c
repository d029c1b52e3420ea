#include "daemon/logs/formats/paths.h"

#include <string.h>

#include "daemon/logs/reading/inventory.h"

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

char *path_name(const char *path, int up)
{
    path = path ? path : "";
    const char *end = path + strlen(path), *start = end;

    for (int left = up;; left--, end = --start) {
        while (start != path && !is_separator(start[-1]))
            start--;
        if (!left)
            break;
        if (start == path)
            return g_strdup("");
    }
    char *name = g_strndup(start, end - start);
    if (up == 0 && (g_str_has_suffix(name, ".gz") || g_str_has_suffix(name, ".zst")))
        *strrchr(name, '.') = '\0';
    return name;
}

bool path_name_is(const char *path, int up, const char *const *names)
{
    g_autofree char *name = path_name(path, up);
    return g_strv_contains(names, name);
}

char *path_name_swapped(const char *path, const char *ending, const char *other)
{
    g_autofree char *name = path_name(path, 0);

    if (!g_str_has_suffix(name, ending))
        return NULL;
    name[strlen(name) - strlen(ending)] = '\0';
    return g_strconcat(name, other, NULL);
}

bool path_has_sibling(const struct source_start *start, const char *relative)
{
    static const char *const suffixes[] = {"", ".gz", ".zst", NULL};

    if (!start->path)
        return false;
    g_autofree char *directory = g_path_get_dirname(start->path);
    for (const char *const *suffix = suffixes; *suffix; suffix++) {
        g_autofree char *sibling = g_strconcat(directory, "/", relative, *suffix, NULL);
        inventory_add_sibling(start->inventory, sibling);
        if (g_file_test(sibling, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return false;
}

static int compare_names(const void *a, const void *b)
{
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

GPtrArray *path_siblings(const struct source_start *start, const char *relative, const char *glob)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *parent = start->path ? g_path_get_dirname(start->path) : NULL;
    const char *entry;

    if (!parent)
        return names;
    g_autofree char *place = g_build_filename(parent, relative, NULL);
    inventory_add_directory(start->inventory, place);
    g_autoptr(GDir) directory = g_dir_open(place, 0, NULL);
    while (directory && (entry = g_dir_read_name(directory))) {
        g_autofree char *name = path_name(entry, 0);
        if (g_pattern_match_simple(glob, name))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

bool is_plain_name(const char *name)
{
    return name && *name && *name != '.' && !strchr(name, '/');
}
