#include "daemon/server/setup.h"

#include <string.h>
#include <unistd.h>

#include "daemon/analysis/benchmark_method.h"
#include "daemon/base/digest.h"

static double number(const json_t *config, const char *key)
{
    return json_number_value(config_get(config, "serve", key));
}

static size_t bytes(const json_t *config, const char *key)
{
    return (size_t)(number(config, key) * 1024 * 1024);
}

gint64 setup_microseconds(const json_t *config, const char *key)
{
    return (gint64)(number(config, key) * G_USEC_PER_SEC);
}

struct limits setup_limits(const json_t *config)
{
    return (struct limits){
        .body_bytes = bytes(config, "max_body_mib"),
        .expanded_bytes = bytes(config, "max_expanded_mib"),
        .queued_bytes = bytes(config, "max_queued_mib"),
        .connections = (size_t)number(config, "max_connections"),
        .client_timeout = setup_microseconds(config, "client_timeout"),
    };
}

const char *setup_site_directory(const json_t *config)
{
    return json_string_value(config_get(config, "site", "directory"));
}

static void free_root(void *item)
{
    struct watch_root *root = item;
    g_free(root->path);
    read_options_free(root->options);
    g_free(root->options_digest);
    g_free(root);
}

static bool set_option(struct read_options *options, const char *name, const json_t *value,
                       struct error *err)
{
    if (json_is_string(value))
        return read_options_set(options, name, json_string_value(value), err);
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!read_options_set(options, name, json_string_value(json_array_get(value, i)), err))
            return false;
    }
    return true;
}

static bool add_root(GPtrArray *roots, const char *label, const json_t *section, struct error *err)
{
    const char *path = json_text_at(section, "path"), *name;
    json_auto_t *reading = json_deep_copy(section);
    struct watch_root *root = g_new(struct watch_root, 1);
    json_t *value;

    json_object_del(reading, "path");
    *root = (struct watch_root){g_canonicalize_filename(path ? path : label, NULL),
                                read_options_new(), digest_json(reading)};
    g_ptr_array_add(roots, root);
    for (size_t i = 0; i + 1 < roots->len; i++) {
        if (strcmp(((struct watch_root *)roots->pdata[i])->path, root->path) == 0)
            return error_set(err, ERR_USAGE, "%s is watched twice", root->path);
    }
    json_object_foreach (reading, name, value) {
        if (!set_option(root->options, name, value, err))
            return error_wrap(err, "[watch %s]", label);
    }
    return true;
}

GPtrArray *setup_watch_roots(const json_t *config, struct error *err)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(free_root);
    const char *label;
    json_t *section;

    json_object_foreach (json_object_get(config, "watch"), label, section) {
        if (!add_root(roots, label, section, err))
            return NULL;
    }
    return g_steal_pointer(&roots);
}

bool setup_check(const json_t *config, struct error *err)
{
    g_autoptr(GPtrArray) roots = setup_watch_roots(config, err);
    g_autofree char *site = g_canonicalize_filename(setup_site_directory(config), NULL);

    for (size_t i = 0; roots && i < roots->len; i++) {
        const struct watch_root *root = roots->pdata[i];
        g_autofree char *inside = g_strconcat(root->path, "/.", NULL);
        if (access(inside, R_OK) != 0)
            return error_errno(err, "cannot watch %s", root->path);
        if (strcmp(root->path, site) == 0)
            return error_set(err, ERR_USAGE, "%s cannot both be watched and hold the site", site);
    }
    return roots && shared_settings_check(config, err);
}
