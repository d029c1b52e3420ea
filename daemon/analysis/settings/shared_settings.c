#include "daemon/analysis/settings/shared_settings.h"

#include <string.h>

#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/base/config.h"
#include "embedded.h"

static bool add_alias(json_t *aliases, const json_t *sections, const char *alias, const char *name,
                      struct error *err)
{
    const char *other = json_text_at(aliases, alias);
    if (other && strcmp(other, name) != 0)
        return error_set(err, ERR_USAGE, "'%s' is already an alias of '%s'", alias, other);
    if (strcmp(alias, name) == 0)
        return true;
    if (json_object_get(sections, alias))
        return error_set(err, ERR_USAGE,
                         "'%s' cannot be an alias and have a section of its own as well", alias);
    json_object_set_new(aliases, alias, json_string(name));
    return true;
}

/* Fills all[kind] with each alias and the name that it stands for. */
static bool gather_aliases(const json_t *config, const char *kind, json_t *all, struct error *err)
{
    json_t *sections = json_object_get(config, kind), *section, *alias;
    const char *name;
    size_t i;

    json_object_foreach (sections, name, section) {
        json_array_foreach (json_object_get(section, "alias"), i, alias) {
            if (!add_alias(json_object_at(all, kind), sections, json_string_value(alias), name,
                           err))
                return error_wrap(err, "[%s %s]", kind, name);
        }
    }
    return true;
}

static bool is_valid(const json_t *method, const json_t *benchmark, struct error *err)
{
    struct benchmark_method *configured = benchmark_method_new(method, benchmark, err);
    bool valid = configured != NULL;
    benchmark_method_free(configured);
    return valid;
}

/* Returns the aliases, or NULL when something is wrong. */
static json_t *check(const json_t *config, struct error *err)
{
    json_auto_t *aliases = json_object();
    const char *name;
    json_t *section;

    if (!is_valid(json_object_get(config, "method"), NULL, err))
        return NULL;
    json_object_foreach (json_object_get(config, "benchmark"), name, section) {
        if (!is_valid(NULL, section, err)) {
            error_wrap(err, "[benchmark %s]", name);
            return NULL;
        }
    }
    bool sound = gather_aliases(config, "agent", aliases, err) &&
                 gather_aliases(config, "benchmark", aliases, err);
    return sound ? json_incref(aliases) : NULL;
}

bool shared_settings_check(const json_t *config, struct error *err)
{
    json_auto_t *aliases = check(config, err);
    return aliases != NULL;
}

bool shared_settings_store(PGconn *db, const json_t *config, struct error *err)
{
    json_auto_t *shared = config_shared_sections(config);
    if (!shared)
        return true;
    json_auto_t *aliases = check(config, err);
    if (!aliases)
        return false;
    /* An empty [method] stands for the defaults, as a missing one does. */
    if (json_object_size(json_object_get(shared, "method")) == 0)
        json_object_del(shared, "method");

    g_autofree char *settings = json_to_text(shared);
    g_autofree char *renames = json_to_text(aliases);
    return db_end(db,
                  db_begin(db, err) &&
                      db_run(db, sql_analysis_store_settings, DB_ARGS(settings, renames), err),
                  err);
}
