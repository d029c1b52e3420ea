#include "daemon/analysis/settings/shared_settings.h"

#include <string.h>

#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/base/config.h"
#include "daemon/store/wire.h"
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

/* As JSON text. Both are NULL when the config has no shared section. */
struct wanted_settings {
    char *sections, *renames;
};

static void wanted_settings_clear(struct wanted_settings *wanted)
{
    g_free(wanted->sections);
    g_free(wanted->renames);
}

static bool want(const json_t *config, struct wanted_settings *wanted, struct error *err)
{
    json_auto_t *shared = config_shared_sections(config);
    json_auto_t *aliases = shared ? check(config, err) : NULL;

    *wanted = (struct wanted_settings){0};
    if (!aliases)
        return !shared;
    /* An empty [method] stands for the defaults, as a missing one does. */
    if (json_object_size(json_object_get(shared, "method")) == 0)
        json_object_del(shared, "method");
    *wanted = (struct wanted_settings){json_to_text(shared), json_to_text(aliases)};
    return true;
}

static char *describe_refusal(const PGresult *answer)
{
    enum { GOVERNING_CONFIG, REVEALED, ALIASES_DIFFER };
    const char *governing = wire_text(answer, 0, GOVERNING_CONFIG);
    const char *revealed = wire_text(answer, 0, REVEALED);
    if (!governing && !revealed)
        return NULL;

    GString *text = g_string_new("the config's [method], [benchmark] and [agent] sections apply to "
                                 "this command's output alone, since ");
    if (governing)
        g_string_append_printf(text, "a daemon governs this store by %s", governing);
    else
        g_string_append_printf(text,
                               "storing them would publish %s, which only "
                               "'relix publish' and 'relix serve' may do",
                               revealed);
    if (wire_integer(answer, 0, ALIASES_DIFFER, false))
        g_string_append(text, "; its aliases do not apply at all, and the stored ones hold");
    return g_string_free(text, FALSE);
}

static bool offer(PGconn *db, const struct wanted_settings *wanted, bool may_reveal, char **refusal,
                  struct error *err)
{
    g_autoptr(PGresult) answer = db_query_binary(
        db, sql_analysis_offer_settings,
        DB_ARGS(wanted->sections, wanted->renames, may_reveal ? "t" : "f"), NULL, err);
    *refusal = answer ? describe_refusal(answer) : NULL;
    return answer != NULL;
}

bool shared_settings_offer(PGconn *db, const json_t *config, bool may_reveal, char **refusal,
                           struct error *err)
{
    struct wanted_settings wanted;
    *refusal = NULL;
    bool done =
        want(config, &wanted, err) &&
        (!wanted.sections ||
         db_end(db, db_begin(db, err) && offer(db, &wanted, may_reveal, refusal, err), err));
    wanted_settings_clear(&wanted);
    return done;
}

bool shared_settings_govern(PGconn *db, const json_t *config, bool just_loaded, int64_t term,
                            struct error *err)
{
    struct wanted_settings wanted;
    bool done = want(config, &wanted, err) &&
                db_end(db,
                       db_begin(db, err) &&
                           db_run(db, sql_analysis_govern_settings,
                                  DB_ARGS(wanted.sections, wanted.renames, config_file(config),
                                          just_loaded ? "t" : "f", DB_INTEGER(term)),
                                  err),
                       err);
    wanted_settings_clear(&wanted);
    return done;
}

bool shared_settings_release(PGconn *db, const json_t *config, struct error *err)
{
    return db_run(db, sql_analysis_release_settings, DB_ARGS(config_file(config)), err);
}
