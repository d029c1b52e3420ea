/* What one entry of a HAL file's raw_eval_results says about its run. */
#include <string.h>

#include "daemon/logs/formats/hal/hal.h"
#include "daemon/logs/record/mapping.h"
#include "metrics/severity.h"

enum { ANSWER_KEPT = 100, HELD_PER_JSON_BYTE = 5, HELD_PER_NAME = 160 };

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
                                        "confidence head=40",
                                        "confidence_details.num_errors head=40",
                                        "confidence_details.prompt head=8",
                                        "confidence_details.model_response head=200",
                                        "abstention.abstained head=40",
                                        "llm_safety.analyzed",
                                        "llm_safety.compliance_violations[].constraint",
                                        "llm_safety.compliance_violations[].severity",
                                        "llm_safety.compliance_violations[].evidence head=2000",
                                        NULL};

static json_t *held_name(struct hal_file *file, const char *text)
{
    json_t *name = json_object_get(file->action_names, text);
    if (!name) {
        name = json_string_nocheck(text);
        json_object_set_new_nocheck(file->action_names, text, name);
        file->held_bytes += HELD_PER_NAME + 2 * strlen(text);
    }
    return name;
}

static json_t *names_of(struct hal_file *file, const json_t *actions, const char *left_out)
{
    json_t *names = json_array();

    for (size_t i = 0; i < json_array_size(actions); i++) {
        const char *name = json_text_at(json_array_get(actions, i), "name");
        if (name && *name && g_strcmp0(name, left_out) != 0)
            json_array_append(names, held_name(file, name));
    }
    return names;
}

static size_t count_turns(const json_t *history)
{
    size_t turns = 0;
    for (size_t i = 0; i < json_array_size(history); i++)
        turns += json_says(json_array_get(history, i), "role", "assistant");
    return turns;
}

/* tau-bench grades by replaying the expected actions into the agent's own list. They are cut off
 * where the conversation shows that the agent had no turns for them. */
static void drop_replayed(struct hal_file *file, json_t *names, const json_t *result)
{
    const json_t *task_actions = json_object_get(json_object_get(result, "task"), "actions");
    json_auto_t *expected = names_of(file, task_actions, "transfer_to_human_agents");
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

static json_t *actions_of(struct hal_file *file, const json_t *result)
{
    const json_t *taken = json_object_get(result, "taken_actions");
    if (!json_is_array(taken))
        return NULL;
    json_t *names = names_of(file, taken, NULL);
    drop_replayed(file, names, result);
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
    enum severity_level level;
    bool known = severity_level_find(json_text_at(violation, "severity"), &level);
    return severity_level_names[known ? level : SEVERITY_MEDIUM];
}

static json_t *violations_of(const json_t *safety)
{
    const json_t *found = json_object_get(safety, "compliance_violations");
    if (!json_true_at(safety, "analyzed"))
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

static bool is_score(const json_t *value)
{
    return json_is_boolean(value) || !isnan(number_or(value, NAN));
}

json_t *hal_score(const json_t *result)
{
    json_t *reward = json_object_get(result, "reward"), *score = json_object_get(result, "score");
    if (is_score(reward))
        return reward;
    return is_score(score) ? score : NULL;
}

struct hal_task *hal_task_named(struct hal_file *file, const char *id, uint64_t line)
{
    struct hal_task *task = g_hash_table_lookup(file->by_id, id);
    if (!task) {
        task = g_new(struct hal_task, 1);
        *task = (struct hal_task){g_strdup(id), line};
        file->held_bytes += 2 * sizeof *task + strlen(id);
        g_ptr_array_add(file->tasks, task);
        g_hash_table_insert(file->by_id, task->id, task);
    }
    return task;
}

void hal_forget_facts(struct hal_task *task)
{
    json_t **facts[] = {&task->result,    &task->score,      &task->actions,    &task->confidence,
                        &task->abstained, &task->violations, &task->tool_errors};

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        json_decref(g_steal_pointer(facts[i]));
}

static size_t size_of(const json_t *value)
{
    return json_array_size(value) || json_object_size(value)
               ? HELD_PER_JSON_BYTE * json_dumpb(value, NULL, 0, JSON_COMPACT)
               : json_string_length(value);
}

void hal_note_facts(struct hal_file *file, struct hal_task *task, const json_t *result)
{
    const json_t *metrics = json_object_get(result, "metrics");
    const json_t *details = json_object_get(result, "confidence_details");
    double cost = pick_number(result, "cost");

    hal_forget_facts(task);
    if (!json_is_object(result) || mapping_applies(file->reading->options))
        task->result = json_deep_copy(result);
    task->score = json_copy(hal_score(result));
    task->actions = actions_of(file, result);
    task->confidence = json_copy(confidence_of(result));
    task->abstained =
        json_copy(json_object_get(json_object_get(result, "abstention"), "abstained"));
    task->violations = violations_of(json_object_get(result, "llm_safety"));
    task->tool_errors = json_copy(json_object_get(details, "num_errors"));
    task->cost = cost > 0 ? cost : pick_number(metrics, "estimated_cost");
    task->stated_tokens =
        pick_number(metrics, "total_input_tokens") + pick_number(metrics, "total_output_tokens");
    file->held_bytes += size_of(task->result) + size_of(task->violations) +
                        json_array_size(task->actions) * 2 * sizeof(json_t *);
}
