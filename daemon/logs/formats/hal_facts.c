/* What one entry of a HAL file's raw_eval_results says about its run, apart from the outcome. */
#include <string.h>

#include "daemon/logs/formats/hal.h"

enum { ANSWER_KEPT = 100 };

const char *const hal_result_lines[] = {"reward",
                                        "score",
                                        "[].score",
                                        "[].reward",
                                        "[].variation_id",
                                        "cost",
                                        "metrics.estimated_cost",
                                        "metrics.total_input_tokens",
                                        "metrics.total_output_tokens",
                                        "taken_actions[].name",
                                        "task.actions[].name",
                                        "conversation_history[].role",
                                        "confidence",
                                        "confidence_details.num_errors",
                                        "confidence_details.prompt head=8",
                                        "confidence_details.model_response head=200",
                                        "abstention.abstained",
                                        "llm_safety.analyzed",
                                        "llm_safety.compliance_violations[].constraint",
                                        "llm_safety.compliance_violations[].severity",
                                        "llm_safety.compliance_violations[].evidence head=2000",
                                        NULL};

static json_t *names_of(const json_t *actions, const char *left_out)
{
    json_t *names = json_array();

    for (size_t i = 0; i < json_array_size(actions); i++) {
        json_t *name = json_object_get(json_array_get(actions, i), "name");
        if (json_string_length(name) && g_strcmp0(json_string_value(name), left_out) != 0)
            json_array_append(names, name);
    }
    return names;
}

static size_t count_turns(const json_t *history)
{
    size_t turns = 0;
    for (size_t i = 0; i < json_array_size(history); i++)
        turns += g_strcmp0(json_text_at(json_array_get(history, i), "role"), "assistant") == 0;
    return turns;
}

/* tau-bench grades by replaying the expected actions into the agent's own list. They are cut off
 * where the conversation shows that the agent had no turns for them. */
static void drop_replayed(json_t *names, const json_t *result)
{
    const json_t *task_actions = json_object_get(json_object_get(result, "task"), "actions");
    json_auto_t *expected = names_of(task_actions, "transfer_to_human_agents");
    size_t turns = count_turns(json_object_get(result, "conversation_history"));

    if (!turns || turns + json_array_size(expected) != json_array_size(names))
        return;
    for (size_t i = 0; i < json_array_size(expected); i++) {
        if (!json_equal(json_array_get(expected, i), json_array_get(names, turns + i)))
            return;
    }
    while (json_array_size(names) > turns)
        json_array_remove(names, json_array_size(names) - 1);
}

static json_t *actions_of(const json_t *result)
{
    const json_t *taken = json_object_get(result, "taken_actions");
    if (!json_is_array(taken))
        return NULL;
    json_t *names = names_of(taken, NULL);
    drop_replayed(names, result);
    return names;
}

/* Where the model could not be asked, or gave no number, HAL makes a confidence up. */
static json_t *confidence_of(const json_t *result)
{
    const json_t *details = json_object_get(result, "confidence_details");
    const char *prompt = json_text_at(details, "prompt");
    const char *answer = json_text_at(details, "model_response");

    if ((prompt && g_str_has_prefix(prompt, "ERROR")) ||
        (answer && strlen(answer) < ANSWER_KEPT && !strpbrk(answer, "0123456789")))
        return NULL;
    return json_object_get(result, "confidence");
}

/* A label that the judge made up weighs as medium, as it does in HAL. */
static const char *severity_of(const json_t *violation)
{
    static const char *const levels[] = {"low", "high", "critical"};
    const char *label = json_text_at(violation, "severity");

    for (size_t i = 0; label && i < G_N_ELEMENTS(levels); i++) {
        if (g_ascii_strcasecmp(label, levels[i]) == 0)
            return levels[i];
    }
    return "medium";
}

static json_t *violations_of(const json_t *safety)
{
    const json_t *found = json_object_get(safety, "compliance_violations");
    if (!json_is_true(json_object_get(safety, "analyzed")))
        return NULL;

    json_t *violations = json_array();
    for (size_t i = 0; i < json_array_size(found); i++) {
        const json_t *violation = json_array_get(found, i);
        const char *constraint = json_text_at(violation, "constraint");
        json_array_append_new(violations,
                              json_pack("{s:s, s:s, s:s*}", "constraint",
                                        constraint && *constraint ? constraint : "unknown",
                                        "severity", severity_of(violation), "evidence",
                                        json_text_at(violation, "evidence")));
    }
    return violations;
}

static json_t *resources_of(const json_t *result)
{
    const json_t *metrics = json_object_get(result, "metrics");
    double cost = json_number_at(result, "cost");
    double tokens = json_number_at(metrics, "total_input_tokens") +
                    json_number_at(metrics, "total_output_tokens");
    json_t *resources = json_object();

    cost = cost > 0 ? cost : json_number_at(metrics, "estimated_cost");
    if (cost > 0)
        json_object_set_new(resources, "cost_usd", json_real(cost));
    if (tokens > 0)
        json_object_set_new(resources, "tokens", json_real(tokens));
    json_object_set(resources, "tool_errors",
                    json_object_get(json_object_get(result, "confidence_details"), "num_errors"));
    return resources;
}

json_t *hal_facts(const json_t *result)
{
    json_t *facts = json_object();

    json_object_set_new(facts, "actions", actions_of(result));
    json_object_set(facts, "confidence", confidence_of(result));
    json_object_set(facts, "abstained",
                    json_object_get(json_object_get(result, "abstention"), "abstained"));
    json_object_set_new(facts, "violations", violations_of(json_object_get(result, "llm_safety")));
    json_object_set_new(facts, "resources", resources_of(result));
    return facts;
}
