#include "daemon/runner/perturb/parameters.h"

#include <string.h>

#include "daemon/runner/perturb/names.h"
#include "daemon/runner/protocols/exact_json.h"
#include "metrics/seed.h"

/* {OLD NAME: NEW NAME} for those keys of an object that have another spelling. */
static json_t *new_names_of(json_t *object, const char *tool, uint64_t seed)
{
    json_t *names = json_object(), *value;
    const char *name;

    json_object_foreach (object, name, value) {
        g_autofree char *respelled = names_respell_parameter(name, seed_with_text(seed, tool));
        if (strcmp(respelled, name) != 0)
            json_object_set_new(names, name, json_string(respelled));
    }
    return names;
}

static json_t *inverted(json_t *names)
{
    json_t *inverse = json_object(), *new_name;
    const char *old_name;

    json_object_foreach (names, old_name, new_name)
        json_object_set_new(inverse, json_string_value(new_name), json_string(old_name));
    return inverse;
}

/* A new object; NULL when no key changes, or two would become one. */
static json_t *with_keys_renamed(json_t *object, const json_t *names)
{
    json_auto_t *renamed = json_object();
    bool changed = false;
    const char *key;
    json_t *value;

    json_object_foreach (object, key, value) {
        changed |= json_text_at(names, key) != NULL;
        json_object_set(renamed, json_text_at(names, key) ?: key, value);
    }
    return changed && json_object_size(renamed) == json_object_size(object) ? json_incref(renamed)
                                                                            : NULL;
}

/* Whether the schema names its parameters only under `properties` and `required`. */
static bool is_plain(json_t *schema)
{
    static const char *const harmless[] = {
        "type",        "properties", "required", "additionalProperties", "title",
        "description", "$schema",    "$defs",    "definitions",          NULL};
    g_autofree char *text = json_to_text(schema);
    const char *key;
    json_t *value;

    json_object_foreach (schema, key, value) {
        if (!g_strv_contains(harmless, key))
            return false;
    }
    return !strstr(text, "\"$ref\":\"#\"") && !strstr(text, "\"#/properties/");
}

/* Returns the new names, a new reference. */
static json_t *rename_schema(const struct part *tool, uint64_t seed)
{
    json_t *schema = part_value(tool), *properties = json_object_get(schema, "properties");
    json_t *names = is_plain(schema) ? new_names_of(properties, tool->name, seed) : json_object();
    json_t *renamed = with_keys_renamed(properties, names), *required;
    size_t i;

    if (renamed)
        json_object_set_new(schema, "properties", renamed);
    json_array_foreach (json_object_get(schema, "required"), i, required) {
        const char *name = json_text_at(names, json_string_value(required) ?: "");
        if (name)
            json_string_set(required, name);
    }
    return names;
}

/* A tool that this turn does not offer is renamed as it was in the turns that did. */
static void rename_call(const struct part *call, json_t *names_by_tool, uint64_t seed)
{
    g_autofree char *text = part_text(call);
    json_auto_t *arguments = exact_json_read(text, strlen(text));
    json_auto_t *names = json_incref(json_object_get(names_by_tool, call->name))
                             ?: new_names_of(arguments, call->name, seed);
    json_auto_t *renamed = with_keys_renamed(arguments, names);

    if (renamed) {
        g_autofree char *written = exact_json_write(renamed);
        part_set_text(call, written);
    }
}

json_t *parameters_rename(struct payload *request, uint64_t seed)
{
    json_auto_t *names_by_tool = json_object();
    json_t *old_names = json_object();

    PAYLOAD_EACH_PART (request, part) {
        if (part->kind == PART_TOOL && part->name) {
            json_t *names = rename_schema(part, seed);
            json_object_set_new(names_by_tool, part->name, names);
            if (json_object_size(names) > 0)
                json_object_set_new(old_names, part->name, inverted(names));
        }
        if (part->kind == PART_CALL && part->name)
            rename_call(part, names_by_tool, seed);
    }
    return old_names;
}

char *parameters_restore(const char *tool, const char *arguments, void *old_names)
{
    json_auto_t *given = exact_json_read(arguments, strlen(arguments));
    json_auto_t *restored = with_keys_renamed(given, json_object_get(old_names, tool));
    return restored ? exact_json_write(restored) : NULL;
}
