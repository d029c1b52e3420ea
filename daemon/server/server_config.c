#include "daemon/server/server_config.h"

#include <string.h>
#include <unistd.h>

#include "daemon/analysis/settings/shared_settings.h"
#include "daemon/base/digest.h"
#include "daemon/judge/judge.h"
#include "daemon/server/alerts/receivers.h"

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

static bool check_root(const struct watch_root *root, const char *site, struct error *err)
{
    g_autofree char *inside = g_strconcat(root->path, "/.", NULL);
    g_autofree char *absolute = g_canonicalize_filename(site, NULL);

    if (access(inside, R_OK) != 0)
        return error_errno(err, "cannot watch %s", root->path);
    return strcmp(root->path, absolute) != 0 ||
           error_set(err, ERR_USAGE, "%s cannot both be watched and hold the site", absolute);
}

static bool read_watch_roots(struct server_config *config, struct error *err)
{
    GPtrArray *roots = config->watch_roots;
    const char *label;
    json_t *section;

    json_object_foreach (json_object_get(config->sections, "watch"), label, section) {
        if (!add_root(roots, label, section, err) ||
            !check_root(roots->pdata[roots->len - 1], config->site, err))
            return false;
    }
    return true;
}

static size_t bytes_at(const json_t *section, const char *key)
{
    return (size_t)(json_number_at(section, key) * 1024 * 1024);
}

static gint64 microseconds_at(const json_t *section, const char *key)
{
    return (gint64)(json_number_at(section, key) * G_USEC_PER_SEC);
}

static struct limits read_limits(const json_t *serve)
{
    return (struct limits){
        .body_bytes = bytes_at(serve, "max_body_mib"),
        .expanded_bytes = bytes_at(serve, "max_expanded_mib"),
        .queued_bytes = bytes_at(serve, "max_queued_mib"),
        .connections = json_count_at(serve, "max_connections"),
        .client_timeout = microseconds_at(serve, "client_timeout"),
        .store_timeout = microseconds_at(serve, "store_timeout"),
    };
}

static bool check_judges(const json_t *sections, struct error *err)
{
    g_autoptr(GPtrArray) judges = judges_of_config(sections, err);
    return judges != NULL;
}

struct server_config *server_config_new(json_t *sections, struct error *err)
{
    const json_t *serve = json_object_get(sections, "serve");
    struct server_config *config = g_new(struct server_config, 1);

    *config = (struct server_config){
        .sections = json_incref(sections),
        .listen = json_text_at(serve, "listen"),
        .site = json_string_value(config_get(sections, "site", "directory")),
        .after_publish = json_text_at(serve, "after_publish"),
        .interval = microseconds_at(serve, "interval"),
        .after_publish_timeout = microseconds_at(serve, "after_publish_timeout"),
        .drain_seconds = (unsigned)json_count_at(serve, "drain_timeout"),
        .workers = json_count_at(serve, "workers"),
        .limits = read_limits(serve),
        .watch_roots = g_ptr_array_new_with_free_func(free_root),
        .watch_settle = microseconds_at(serve, "watch_settle"),
        .watch_scan_interval = microseconds_at(serve, "watch_scan_interval"),
        .receivers = receivers_read(sections, err),
        .hidden_gauges = json_true_at(serve, "hidden_gauges"),
        .loaded_at = g_get_monotonic_time(),
        .references = 1,
    };
    if (config->receivers && read_watch_roots(config, err) &&
        shared_settings_check(sections, err) && check_judges(sections, err))
        return config;
    server_config_unref(config);
    return NULL;
}

struct server_config *server_config_ref(struct server_config *config)
{
    config->references++;
    return config;
}

void server_config_unref(struct server_config *config)
{
    if (!config || --config->references > 0)
        return;
    g_ptr_array_unref(config->watch_roots);
    g_clear_pointer(&config->receivers, g_ptr_array_unref);
    json_decref(config->sections);
    g_free(config);
}
