#include "daemon/logs/formats/atif.h"

const char *const atif_lines[] = {
    "agent.model_name",
    "steps[].source",
    "steps[].is_copied_context",
    "steps[].tool_calls[].function_name",
    "final_metrics.total_prompt_tokens",
    "final_metrics.total_completion_tokens",
    "final_metrics.total_cost_usd",
    "continued_trajectory_ref",
    NULL,
};

bool atif_recognises(const json_t *record)
{
    const char *version = pick_text(record, "schema_version");
    return version && g_str_has_prefix(version, "ATIF-");
}

static void add_action(json_t *run, json_t *name)
{
    if (!pick(run, "actions"))
        json_object_set_new(run, "actions", json_array());
    json_array_append(pick(run, "actions"), name);
}

void atif_add_actions(json_t *run, const json_t *trajectory)
{
    size_t index, at;
    json_t *step, *call;

    json_array_foreach (pick(trajectory, "steps"), index, step) {
        if (!pick_is(step, "source", "agent") || json_is_true(pick(step, "is_copied_context")))
            continue;
        json_array_foreach (pick(step, "tool_calls"), at, call) {
            if (pick_text(call, "function_name"))
                add_action(run, pick(call, "function_name"));
        }
    }
}
