/* The runs of a HAL file, once all is known of its tasks. */
#include <stdlib.h>

#include "daemon/logs/formats/hal/hal.h"
#include "daemon/logs/record/validate/agent_settings.h"

static json_t *run_of(const struct hal_file *file, const struct hal_task *task)
{
    const json_t *results = json_object_get(file->document, "results");
    const json_t *latency = json_object_get(json_object_get(results, "latencies"), task->id);
    const json_t *walls = json_object_get(file->document, "wall_clock_times");
    double wall = number_or(json_object_get(walls, task->id), NAN);
    json_t *run = json_copy(file->shared);

    json_object_set_nocheck(run, "actions", task->actions);
    json_object_set_nocheck(run, "confidence", task->confidence);
    json_object_set_nocheck(run, "abstained", task->abstained);
    json_object_set_nocheck(run, "violations", task->violations);
    json_object_set_nocheck(put_object(run, "resources"), "tool_errors", task->tool_errors);
    add_resource(run, "cost_usd", task->cost);
    add_resource(run, "seconds", wall > 0 ? wall : pick_number(latency, "total_time"));
    add_resource(run, "tokens", task->tokens > 0 ? task->tokens : task->stated_tokens);
    add_resource(run, "model_calls", task->calls);
    add_resource(run, "call_seconds", task->call_seconds / task->timed_calls);
    hal_put_transcript(run, task);
    json_object_set_new(run, "task", json_string(task->id));
    json_object_set(run, "finished_at", json_object_get(latency, "last_call_timestamp"));
    return run;
}

/* A file that holds all rewordings has only a score for each; its times and calls are sums. */
static bool emit_variations(struct hal_file *file, const struct hal_task *task)
{
    bool go_on = true;

    for (size_t i = 0; go_on && i < json_array_size(task->result); i++) {
        const json_t *variation = json_array_get(task->result, i);
        json_int_t number = pick_ordinal(variation, "variation_id");
        g_autofree char *variant =
            hal_prompt_variant(json_object_get(file->document, "config"), number);
        json_auto_t *run = json_copy(file->shared);

        json_object_set_new(run, "task", json_string(task->id));
        json_object_set(run, "score", hal_score(variation));
        if (number) {
            json_object_set_new(run, "condition", json_string("prompt"));
            json_object_set_new(run, "variant", json_string(variant));
        }
        go_on = reading_emit(file->reading, run, variation, task->line);
    }
    return go_on;
}

static bool is_error_text(const json_t *result)
{
    const char *text = json_string_value(result);
    return text && (g_str_has_prefix(text, "ERROR") || g_str_has_prefix(text, "TIMEOUT"));
}

static bool has_variations(const struct hal_task *task)
{
    return json_object_get(json_array_get(task->result, 0), "variation_id");
}

bool hal_has_outcome(const struct hal_task *task)
{
    return task->listed || task->score || is_error_text(task->result) || has_variations(task);
}

bool hal_emit_task(struct hal_file *file, const struct hal_task *task)
{
    json_t *score = task->score;

    if (has_variations(task))
        return emit_variations(file, task);

    json_auto_t *run = run_of(file, task);
    json_object_set(run, "score", score);
    if (is_error_text(task->result)) {
        json_object_set_new(run, "status", json_string("error"));
        json_object_set(run, "reason", task->result);
    } else if (task->listed && (!score || file->reading->options->threshold == 1)) {
        json_object_set_new(run, "success", json_boolean(task->listed == HAL_SUCCEEDED));
    }
    return reading_emit(file->reading, run, task->result, task->line);
}

bool hal_name_is_unshared(struct hal_file *file)
{
    const json_t *agent = json_object_get(file->shared, "agent");
    const char *name = json_text_at(agent, "name");
    const char *benchmark = json_text_at(file->shared, "benchmark");
    if (!name || !benchmark || file->reading->options->agent)
        return true;

    json_auto_t *settings = settings_without_transport(json_object_get(agent, "settings"));
    json_auto_t *composition =
        json_pack("[O?, o?]", json_object_get(agent, "model"), settings_essential(settings));
    g_autofree char *key = g_strjoin("\n", "hal", benchmark, name, NULL);
    char *text = json_dumps(composition, JSON_SORT_KEYS);
    bool same = g_str_equal(reading_remember(file->reading, key, text), text);
    free(text);
    return same || reading_refuse(file->reading,
                                  "an earlier file has an agent '%s' with another model or other "
                                  "settings; ingest this one by itself, with --agent NAME",
                                  name);
}
