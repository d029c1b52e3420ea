#include "daemon/logs/record/validate/agent_settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/secrets.h"

enum { LONGEST_STORED_TEXT = 200 };

static struct pattern incidental_name = {
    "(?i)(?:^|[_.-])(?:"
    "paths?|dirs?|directory|folder|file|filename|cwd|workdir"
    "|urls?|uri|endpoint|host|hostname|port|proxy|api_?base|base_?url|headers|region"
    "|(?:run|job|trial|session|request|task|trace|eval|user|project|org|organization)_?(?:id|name)"
    "|uuid|timestamp|seed"
    "|(?:api|harness|sdk|litellm)_version|commit"
    "|retries|max_connections|concurrency|max_concurrent|verbose|debug|log_level"
    ")$"};

static struct pattern incidental_text = {"^(?:[a-z][a-z0-9+]*://|~?/|[A-Z]:\\\\)\\S*$"};

static struct pattern storable_name = {
    "(?i)^(?:name|type|kind|mode|version|provider|scaffold|transport|memory|subagents|mcp_servers"
    "|solvers?|agent|tools|tool_choice|thinking|reasoning|reasoning_summary|verbosity|service_tier"
    "|llm|parser(?:_name)?|implementation|retrieval_config)$"
    "|(?:^|_)(?:model(?:_name|_id)?|llm|effort|strategy|temperature|top_[pk]|tokens)$"};

/* Adds a value unless it is NULL, to an object under name or else to an array. */
static void add(json_t *container, const char *name, json_t *value)
{
    if (value && name)
        json_object_set_new(container, name, value);
    else if (value)
        json_array_append_new(container, value);
}

static json_t *unless_empty(json_t *container)
{
    if (json_object_size(container) || json_array_size(container))
        return container;
    json_decref(container);
    return NULL;
}

/* Command lines and spreadsheets give every setting as text. A version such as 1.10 stays text. */
static struct pattern scalar_text = {
    "^(?:true|false|-?(?:0|[1-9]\\d{0,14})(?:\\.0|\\.\\d{0,14}[1-9])?)$"};

static json_t *essential_scalar(const json_t *value)
{
    const char *text = json_string_value(value);
    double number = json_number_value(value);

    if (text && pattern_matches(&scalar_text, text)) {
        json_auto_t *meant = json_loads(text, JSON_DECODE_ANY, NULL);
        return essential_scalar(meant);
    }
    if (json_is_real(value) && number == trunc(number) && fabs(number) < 1e15)
        return json_integer((json_int_t)number);
    if (json_is_null(value) || (text && (!*text || pattern_matches(&incidental_text, text))))
        return NULL;
    g_autofree char *redacted = text ? secrets_redact(text, false) : NULL;
    if (!redacted)
        return json_deep_copy(value);
    return g_str_equal(redacted, SECRETS_REDACTED) ? NULL : json_string(redacted);
}

static bool is_incidental(const char *name)
{
    g_autofree char *redacted = secrets_redact(name, false);
    return redacted || secrets_in_name(name) || pattern_matches(&incidental_name, name);
}

json_t *settings_essential(const json_t *settings)
{
    const char *name;
    const json_t *value;
    size_t index;

    if (!json_is_object(settings) && !json_is_array(settings))
        return settings ? essential_scalar(settings) : NULL;
    json_t *kept = json_is_object(settings) ? json_object() : json_array();
    json_array_foreach (settings, index, value)
        add(kept, NULL, settings_essential(value));
    json_object_foreach ((json_t *)settings, name, value) {
        if (!is_incidental(name))
            add(kept, name, settings_essential(value));
    }
    return unless_empty(kept);
}

/* A time-out or cache that is not a model's, such as a tool's, does change what the agent can do.
 */
static bool is_transport(const char *name, bool is_for_model)
{
    static const char *const anywhere[] = {"stream_idle_timeout", "attempt_timeout",
                                           "adaptive_connections", "cache_prompt", NULL};
    static const char *const for_a_model[] = {
        "timeout", "request_timeout", "client_timeout", "batch", "cache", "caching", NULL};

    return g_strv_contains(anywhere, name) || (is_for_model && g_strv_contains(for_a_model, name));
}

static bool holds_model_options(const json_t *object, const char *name)
{
    static const char *const always[] = {
        "generate_config", "model_generate_config", "model_args", "model_kwargs", "llm_args",
        "llm_kwargs",      "llm_call_kwargs",       NULL};

    return g_strv_contains(always, name) ||
           (json_object_get(object, "model") &&
            (g_str_equal(name, "config") || g_str_equal(name, "args")));
}

/* Where in the settings a value stands. */
struct place {
    bool is_for_model, is_in_text;
};

static json_t *pruned(const json_t *value, struct place place);

/* The text stays as it is unless something goes, and is then written as Python writes JSON. */
static json_t *pruned_text(const json_t *value, bool is_for_model)
{
    json_auto_t *meant = json_loads(json_string_value(value), 0, NULL);
    json_auto_t *kept = meant ? pruned(meant, (struct place){is_for_model, true}) : NULL;

    if (!meant || json_equal(meant, kept))
        return json_deep_copy(value);
    char *text = json_dumps(kept, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_t *written =
        json_object_size(kept) + json_array_size(kept) ? json_string(text) : json_null();
    free(text);
    return written;
}

static json_t *pruned(const json_t *value, struct place place)
{
    const char *name;
    const json_t *part;
    size_t index;

    if (json_string_length(value) && strchr("{[", *json_string_value(value)) && !place.is_in_text)
        return pruned_text(value, place.is_for_model);
    if (!json_is_object(value) && !json_is_array(value))
        return json_deep_copy(value);
    json_t *kept = json_is_object(value) ? json_object() : json_array();
    json_array_foreach (value, index, part)
        add(kept, NULL, pruned(part, place));
    json_object_foreach ((json_t *)value, name, part) {
        if (!is_transport(name, place.is_for_model) && !(place.is_in_text && is_incidental(name)))
            add(kept, name,
                pruned(part, (struct place){holds_model_options(value, name), place.is_in_text}));
    }
    return kept;
}

json_t *settings_without_transport(const json_t *settings)
{
    return pruned(settings, (struct place){0});
}

json_t *settings_storable(const json_t *essential, const char *name)
{
    const char *member;
    const json_t *value;
    size_t index;

    if (json_is_string(essential) && (json_string_length(essential) > LONGEST_STORED_TEXT ||
                                      !pattern_matches(&storable_name, name)))
        return NULL;
    if (!json_is_object(essential) && !json_is_array(essential))
        return json_deep_copy(essential);
    json_t *kept = json_is_object(essential) ? json_object() : json_array();
    json_array_foreach (essential, index, value)
        add(kept, NULL, settings_storable(value, name));
    json_object_foreach ((json_t *)essential, member, value) {
        if (strlen(member) <= LONGEST_STORED_TEXT)
            add(kept, member, settings_storable(value, member));
    }
    return unless_empty(kept);
}
