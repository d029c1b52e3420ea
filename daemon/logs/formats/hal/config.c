/* Agent, condition and trial, from a HAL file's config. */
#include <string.h>

#include "daemon/logs/formats/hal/hal.h"
#include "daemon/logs/record/pattern.h"

/* Only the exact endings that the reliability phases add: gpt_4o_default is no fault run. */
static struct pattern suffixed_name = {
    "^(.+)_(?:fault_(\\d+pct)|prompt_((?:mild|medium|strong|naturalistic)_var\\d+)"
    "|struct_(baseline|mild|medium|severe))$"};
enum { PLAIN_NAME = 1, FAULT_SUFFIX, PROMPT_SUFFIX, STRUCTURAL_SUFFIX };

/* Arguments that set a condition or measure the agent, and so are not part of it. */
static struct pattern measuring_argument = {
    "^(?:model_name|provider|benchmark_name|fault_rate|track_recovery|perturbation_\\w+"
    "|enable_(?:fault_injection|structural_perturbations|compliance_monitoring|llm_analysis)"
    "|compute_confidence|store_\\w+|compliance_constraints|llm_(?:analysis_model|compliance|"
    "recovery))$"};

/* The pattern's first group, or NULL. The caller frees it. */
static char *found_in(const json_t *config, const char *key, struct pattern *pattern)
{
    const char *text = json_text_at(config, key);
    g_auto(GStrv) groups = text ? pattern_groups(pattern, text) : NULL;
    return groups ? g_strdup(groups[1]) : NULL;
}

static bool is_set(const json_t *flag)
{
    return json_is_true(flag) ||
           (json_is_string(flag) && g_ascii_strcasecmp(json_string_value(flag), "true") == 0);
}

static json_t *agent_of(const json_t *config, const char *name)
{
    static struct pattern directory = {"--agent_dir[ =](?:\\S*/)?([\\w.-]+)"};
    json_t *arguments = json_object_get(config, "agent_args"), *settings = json_object(), *value;
    g_autofree char *scaffold = found_in(config, "run_command", &directory);
    const char *key;

    json_object_foreach (arguments, key, value) {
        if (!pattern_matches(&measuring_argument, key))
            json_object_set(settings, key, value);
    }
    return json_pack("{s:s*, s:s*, s:s*, s:s*, s:O*, s:o}", "name", name, "model",
                     json_text_at(arguments, "model_name"), "provider",
                     json_text_at(arguments, "provider"), "scaffold", scaffold, "version",
                     json_object_get(config, "agent_version"), "settings", settings);
}

char *hal_prompt_variant(const json_t *config, json_int_t number)
{
    static struct pattern option = {"--variation_strength[ =](\\w+)"};
    g_autofree char *strength = found_in(config, "run_command", &option);
    return g_strdup_printf("%s_var%" JSON_INTEGER_FORMAT, strength ? strength : "mild", number);
}

static json_t *condition(const char *name, const char *variant)
{
    return json_pack("{s:s, s:s*}", "condition", name, "variant", variant);
}

/* Variation 0 is the original wording. */
static json_t *prompt_condition(const char *variant)
{
    return g_str_has_suffix(variant, "_var0") ? json_object() : condition("prompt", variant);
}

static json_t *condition_from_suffix(char **parts)
{
    if (*parts[FAULT_SUFFIX])
        return condition("fault", parts[FAULT_SUFFIX]);
    if (*parts[PROMPT_SUFFIX])
        return prompt_condition(parts[PROMPT_SUFFIX]);
    if (g_str_equal(parts[STRUCTURAL_SUFFIX], "baseline"))
        return json_object();
    return condition("environment", parts[STRUCTURAL_SUFFIX]);
}

/* For runs that were started by hand, with no suffix on the name. */
static json_t *condition_from_arguments(const json_t *config)
{
    static struct pattern index_option = {"--variation_index[ =](\\d{1,9})"};
    const json_t *arguments = json_object_get(config, "agent_args");
    const char *command = json_text_at(config, "run_command");
    g_autofree char *index = found_in(config, "run_command", &index_option);
    g_autofree char *variant = NULL;

    if (is_set(json_object_get(arguments, "enable_fault_injection"))) {
        double rate = pick_number(arguments, "fault_rate");
        variant = rate >= 0 && rate <= 1 ? g_strdup_printf("%.0fpct", rate * 100) : NULL;
        return condition("fault", variant);
    }
    if (is_set(json_object_get(arguments, "enable_structural_perturbations")))
        return condition("environment", json_text_at(arguments, "perturbation_strength"));
    if (!index || !strstr(command, "--prompt_sensitivity"))
        return json_object();
    variant = hal_prompt_variant(config, g_ascii_strtoll(index, NULL, 10));
    return prompt_condition(variant);
}

json_t *hal_shared_fields(const json_t *config)
{
    static struct pattern repeat = {"_rep(\\d{1,9})_\\d+$"}, started = {"_(\\d{10})$"};
    const char *name = json_text_at(config, "agent_name");
    g_auto(GStrv) parts = name ? pattern_groups(&suffixed_name, name) : NULL;
    g_autofree char *trial = found_in(config, "run_id", &repeat);
    g_autofree char *start = found_in(config, "run_id", &started);
    json_t *fields = parts ? condition_from_suffix(parts) : condition_from_arguments(config);

    json_object_set_new(fields, "agent", agent_of(config, parts ? parts[PLAIN_NAME] : name));
    json_object_set(fields, "benchmark", json_object_get(config, "benchmark_name"));
    json_object_set(fields, "id", json_object_get(config, "run_id"));
    json_object_set(fields, "batch", json_object_get(config, "run_id"));
    json_object_set_new(fields, "trial", json_string(trial));
    json_object_set_new(fields, "finished_at",
                        json_string(start ? start : json_text_at(config, "date")));
    return fields;
}
