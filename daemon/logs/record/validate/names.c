/* Who ran what: the agent's name and composition, and the benchmark's name. */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/validate/agent_settings.h"
#include "daemon/logs/record/validate/field_checks.h"

enum {
    MOST_KNOWN_AGENTS = 256,
    CANONICAL = JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(15)
};

const char *const agent_member_names[] = {
    "name",      "model",       "provider", "scaffold", "version", "released", "settings",
    "subagents", "mcp_servers", "memory",   "versions", "cutoff",  NULL};

static bool add_texts(struct validator *validator, const json_t *agent, json_t *details,
                      struct error *err)
{
    static const char *const names[] = {"model", "provider", "scaffold", "version"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *text;
        if (!validate_prose(validator, json_object_get(agent, names[i]), LIMIT_NAME_BYTES, &text,
                            err))
            return error_wrap(err, "%s", names[i]);
        if (text)
            json_object_set_new(details, names[i], json_string(text));
    }
    return true;
}

/* An export lists them for a result that mixes versions. */
static void add_versions(struct validator *validator, const json_t *agent, json_t *details)
{
    const json_t *stated = json_object_get(agent, "versions");
    json_auto_t *versions = json_array();
    struct error not_text;
    const char *text;

    for (size_t i = 0; i < MIN(json_array_size(stated), LIMIT_LIST); i++) {
        if (validate_prose(validator, json_array_get(stated, i), LIMIT_NAME_BYTES, &text,
                           &not_text))
            json_array_append_new(versions, json_string(text));
    }
    if (json_array_size(versions))
        json_object_set(details, "versions", versions);
}

/* A cut-off that cannot be read costs no run. */
static bool add_dates(struct validator *validator, const json_t *agent, json_t *details,
                      struct error *err)
{
    const json_t *released = json_object_get(agent, "released");
    const json_t *cutoff = json_object_get(agent, "cutoff");
    struct error unread;

    if (!value_absent(cutoff)) {
        g_autofree char *day = value_last_day(cutoff, validator->spelling, &unread);
        if (json_object_set_new(details, "cutoff", json_string(day)) != 0)
            validator_notice(validator, "ignored agent.cutoff: %s", unread.message);
    }
    if (value_absent(released))
        return true;
    g_autofree char *day = value_day(released, validator->spelling, err);
    return json_object_set_new(details, "released", json_string(day)) == 0 ||
           error_wrap(err, "released");
}

/* Servers and sub-agents given by name, as {"search": {"url": ...}}, are known by those names. */
static json_t *essential_part(const json_t *part, const char *name)
{
    bool is_listing = g_str_equal(name, "subagents") || g_str_equal(name, "mcp_servers");
    if (!is_listing || !json_is_object(part))
        return settings_essential(part);

    json_auto_t *listed = json_array();
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)part, key, value) {
        json_t *entry = json_is_object(value) ? json_copy(value) : json_object();
        json_object_set_new(entry, "name", json_string(key));
        json_array_append_new(listed, entry);
    }
    return settings_essential(listed);
}

/* Returns what sets the agent apart, stored or not. Sub-agents do not: a log lists those that one
 * run happened to call. */
static json_t *add_composition(const json_t *agent, json_t *details)
{
    static const char *const names[] = {"settings", "subagents", "mcp_servers", "memory"};
    json_t *composition = json_object();

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        json_auto_t *essential = essential_part(json_object_get(agent, names[i]), names[i]);
        json_auto_t *storable = settings_storable(essential, names[i]);
        if (essential && !g_str_equal(names[i], "subagents"))
            json_object_set(composition, names[i], essential);
        if (storable &&
            json_dumpb(storable, NULL, 0, CANONICAL | JSON_ENCODE_ANY) <= LIMIT_DETAILS_BYTES)
            json_object_set(details, names[i], storable);
    }
    return composition;
}

static char *derive_name(struct validator *validator, const json_t *details,
                         const json_t *composition)
{
    const char *scaffold = json_text_at(details, "scaffold"),
               *model = json_text_at(details, "model");
    if (!scaffold && !model)
        return NULL;
    if (!model && !validator->options->agent)
        validator_notice(
            validator,
            "a log names no model for '%s', so runs of different models may be pooled; "
            "pass --agent to tell them apart",
            scaffold);

    GString *name = g_string_new(scaffold);
    g_string_append(name, scaffold && model ? "/" : "");
    g_string_append(name, model ? model : "");
    if (json_object_size(composition)) {
        char *canonical = json_dumps(composition, CANONICAL);
        g_string_append_printf(name, "+%06x",
                               (unsigned)XXH3_64bits(canonical, strlen(canonical)) & 0xffffffU);
        free(canonical);
    }
    return g_string_free(name, FALSE);
}

static struct known_agent *describe_as_stated(struct validator *validator, const json_t *agent,
                                              struct error *err)
{
    json_auto_t *details = json_object();
    const char *name, *key;
    const json_t *value;

    json_object_foreach ((json_t *)agent, key, value) {
        if (!g_strv_contains(agent_member_names, key))
            validator_ignore(validator, "agent.", key);
    }
    if (!validate_name(validator, json_object_get(agent, "name"), &name, err) ||
        !add_texts(validator, agent, details, err) || !add_dates(validator, agent, details, err))
        return NULL;

    add_versions(validator, agent, details);
    json_auto_t *composition = add_composition(agent, details);
    struct known_agent *known = g_new0(struct known_agent, 1);
    known->name = name ? g_strdup(name) : derive_name(validator, details, composition);
    known->details = json_object_size(details) ? json_dumps(details, CANONICAL) : NULL;
    known->version = g_strdup(json_text_at(details, "version"));
    return known;
}

/* A new copy of the agent with these settings. */
static json_t *with_settings(const json_t *agent, json_t *settings)
{
    json_t *copy = json_copy((json_t *)agent);

    json_object_del(copy, "former_settings");
    json_object_set(copy, "settings", settings);
    return copy;
}

static struct known_agent *describe_from_harness(struct validator *validator, const json_t *agent,
                                                 struct error *err)
{
    json_t *stated = json_object_get(agent, "settings");
    json_auto_t *settings = settings_without_transport(stated);
    json_auto_t *current = with_settings(agent, settings);
    json_auto_t *former = with_settings(agent, json_object_get(agent, "former_settings") ?: stated);
    struct known_agent *known = describe_as_stated(validator, current, err);

    if (!known || json_equal(current, former))
        return known;
    struct known_agent *earlier = describe_as_stated(validator, former, err);
    if (earlier && g_strcmp0(earlier->name, known->name) != 0)
        known->former_name = g_steal_pointer(&earlier->name);
    g_clear_pointer(&earlier, known_agent_free);
    return known;
}

/* Quicker than json_equal, which looks each member up. Another order only costs a fresh look. */
static bool same_members(json_t *a, json_t *b)
{
    void *in_a = json_object_iter(a), *in_b = json_object_iter(b);

    for (; in_a && in_b;
         in_a = json_object_iter_next(a, in_a), in_b = json_object_iter_next(b, in_b)) {
        if (strcmp(json_object_iter_key(in_a), json_object_iter_key(in_b)) != 0 ||
            !json_equal(json_object_iter_value(in_a), json_object_iter_value(in_b)))
            return false;
    }
    return !in_a && !in_b;
}

static const struct known_agent *describe_cached(struct validator *validator, const json_t *agent,
                                                 struct error *err)
{
    if (validator->latest_agent && same_members(validator->latest_agent->stated, (json_t *)agent))
        return validator->latest_agent;
    const char *key = json_text_at(agent, "name");
    key = key ? key : json_text_at(agent, "model");
    key = key ? key : "";

    struct known_agent *known = g_hash_table_lookup(validator->agents, key);
    if (known && json_equal(known->stated, agent))
        return known;
    bool is_large = json_dumpb(agent, NULL, 0, JSON_COMPACT) > LIMIT_DETAILS_BYTES;
    if (is_large || g_hash_table_size(validator->agents) >= MOST_KNOWN_AGENTS)
        g_hash_table_remove_all(validator->agents);
    known = (validator->setup.from_harness ? describe_from_harness
                                           : describe_as_stated)(validator, agent, err);
    if (!known)
        return NULL;
    known->stated = json_deep_copy(agent);
    g_hash_table_insert(validator->agents, g_strdup(key), known);
    return known;
}

static bool lacks_name(struct validator *validator, const char *option, struct error *err)
{
    if (validator->is_partial)
        return true;
    validator->lacks_name = true;
    return error_set(err, ERR_INPUT, "%s pass --%s NAME",
                     validator->setup.from_harness ? "the log does not name it;"
                                                   : "missing; add it, or",
                     option);
}

bool validate_agent(struct validator *validator, const json_t *value, struct error *err)
{
    const char *given = validator->options->agent;
    struct run *run = &validator->run;
    struct error overruled;

    if (json_is_object(value)) {
        const struct known_agent *known = describe_cached(validator, value, err);
        validator->latest_agent = known;
        if (!known)
            return false;
        run->agent = known->name;
        run->agent_details = known->details;
        run->agent_version = known->version;
    } else {
        validator->latest_agent = NULL;
        if (!validate_name(validator, value, &run->agent, given ? &overruled : err) && !given)
            return false;
    }
    if (given) {
        validator_override(validator, &validator->other_agents, "agent", run->agent);
        run->agent = given;
    }
    if (!run->agent)
        return lacks_name(validator, "agent", err);
    return strlen(run->agent) <= LIMIT_NAME_BYTES ||
           validate_name_text(validator, &run->agent, err);
}

static bool stated_benchmark(struct validator *validator, const json_t *value, const char **name,
                             struct error *err)
{
    const char *version;

    if (!json_is_object(value))
        return validate_name(validator, value, name, err);
    if (!validate_name(validator, json_object_get(value, "name"), name, err) ||
        !validate_name(validator, json_object_get(value, "version"), &version, err))
        return false;
    if (!*name || !version)
        return true;
    *name = validator_keep(validator, g_strconcat(*name, "@", version, NULL));
    return validate_name_text(validator, name, err);
}

bool validate_benchmark(struct validator *validator, const json_t *value, struct error *err)
{
    const struct read_options *options = validator->options;
    const char **name = &validator->run.benchmark;
    struct error overruled;

    if (options->benchmark) {
        if (stated_benchmark(validator, value, name, &overruled))
            validator_override(validator, &validator->other_benchmarks, "benchmark", *name);
        *name = options->benchmark;
    } else if (!stated_benchmark(validator, value, name, err)) {
        return false;
    }
    if (!*name)
        return lacks_name(validator, "benchmark", err);
    if (options->only_benchmark && !g_str_equal(*name, options->only_benchmark))
        return error_set(err, ERR_INPUT, "only runs of '%s' are allowed, not of '%s'",
                         options->only_benchmark, *name);
    return true;
}
