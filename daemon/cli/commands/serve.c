#include "daemon/base/config.h"
#include "daemon/base/digest.h"
#include "daemon/cli/session.h"
#include "daemon/server/log.h"
#include "daemon/server/server.h"

static const struct {
    const char *option, *section, *key;
} overrides[] = {
    {"listen", "serve", "listen"},
    {"interval", "serve", "interval"},
    {"after-publish", "serve", "after_publish"},
    {"site", "site", "directory"},
};

static bool apply_overrides(const struct invocation *call, json_t *config, struct error *err)
{
    for (size_t i = 0; i < G_N_ELEMENTS(overrides); i++) {
        const char *text = call_text(call, overrides[i].option);
        if (text && !config_set(config, overrides[i].section, overrides[i].key, text, err))
            return error_wrap(err, "--%s", overrides[i].option);
    }
    return true;
}

/* The reading options of the command line, as a [watch] section would hold them. */
static json_t *given_reading_options(const struct invocation *call, struct error *err)
{
    json_auto_t *holder = json_pack("{s{}}", "watch");
    for (const struct read_option *option = read_option_table; option->name; option++) {
        g_autofree char *key = g_strdelimit(g_strdup(option->name), "-", '_');
        for (const char *const *value = call_list(call, option->name); *value; value++) {
            if (!config_set(holder, "watch", key, option->argument ? *value : "true", err))
                return NULL;
        }
    }
    return json_incref(json_object_get(holder, "watch"));
}

static bool add_watches(const struct invocation *call, json_t *config, struct error *err)
{
    json_auto_t *reading = given_reading_options(call, err);
    if (!reading)
        return false;
    if (json_object_size(reading) > 0 && !call_has(call, "watch"))
        return error_set(err, ERR_USAGE,
                         "reading options apply to --watch directories; an upload gives its own "
                         "in the query, as in /v1/runs?agent=NAME");
    for (const char *const *path = call_list(call, "watch"); *path; path++) {
        if (!**path || json_object_set_new(json_object_at(config, "watch"), *path,
                                           json_deep_copy(reading)) != 0)
            return error_set(err, ERR_USAGE, "--watch: expected a directory, named in UTF-8");
    }
    return true;
}

/* Beside the private cluster. A data directory may stand in for many servers, each with its site.
 */
static bool choose_site(const struct invocation *call, json_t *config, struct error *err)
{
    if (config_get(config, "site", "directory"))
        return true;

    struct store_place place = session_place(call);
    const char *conninfo = place.conninfo;
    g_autofree char *home = place.directory ? g_strdup(place.directory) : store_default_directory();
    g_autofree char *digest =
        conninfo ? digest_to_text(digest_of(conninfo, strlen(conninfo))) : NULL;
    g_autofree char *site = digest ? g_strdup_printf("%s/site-%.8s", home, digest)
                                   : g_build_filename(home, "site", NULL);
    return config_set(config, "site", "directory", site, err) || error_wrap(err, "%s", site);
}

static json_t *load(void *context, struct error *err)
{
    const struct invocation *call = context;
    json_auto_t *config = config_load(call->config_path, err);
    bool complete = config && apply_overrides(call, config, err) &&
                    add_watches(call, config, err) && choose_site(call, config, err);
    return complete ? json_incref(config) : NULL;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    log_set_up(call->quiet ? LOG_WARNING : LOG_INFO, call->json);
    struct server *server = server_new(load, call, err);
    if (!server)
        return EXIT_TROUBLE;
    bool served = session_open_store(call, err) && server_run(server, call->store, err);
    server_free(server);
    return served ? EXIT_DONE : EXIT_TROUBLE;
}

static const struct command_option options[] = {
    {"listen", "HOST:PORT", "where to listen (default: 127.0.0.1:8470); port 0 takes a free one"},
    {"watch", "DIR", "read the logs that appear under DIR; repeatable", .repeats = true},
    {"site", "DIR", "where to keep the site (default: in the data directory)"},
    {"interval", "SECONDS", "how often to publish when something changed (default: 5)"},
    {"after-publish", "COMMAND", "a shell command to run after each publish"},
    {0},
};

const struct command command_serve = {
    .name = "serve",
    .summary = "take runs continuously and keep the tracker up to date",
    .description = "Takes logs at POST /v1/runs and from watched directories, and OpenTelemetry "
                   "traces at POST /v1/traces. It publishes and serves the site. Reading options "
                   "apply to the --watch directories. SIGHUP "
                   "reloads the config file; SIGTERM finishes what has begun and stops. Limits are "
                   "set in the config file: see relix.conf(5).",
    .example = "relix serve --watch /srv/eval-logs --interval 10",
    .options = options,
    .groups = OPTIONS_READING,
    .handles_signals = true,
    .run = run,
};
