#include "daemon/logs/record/fields/run_fields.h"

#include <string.h>

#include "daemon/base/text.h"

#define MEMBER(name) offsetof(struct run, name)

/* A check may rely on those before it. A new field of a plain type needs only a row here. */
const struct run_field run_fields[] = {
    {"agent", validate_agent, write_agent},
    {"benchmark", validate_benchmark, write_any_text, MEMBER(benchmark)},
    {"task", validate_task, write_any_text, MEMBER(task)},
    {"group", validate_any_name, write_any_text, MEMBER(group)},
    {"task_released", validate_any_day, write_any_text, MEMBER(task_released)},
    {"id", validate_any_name, write_any_text, MEMBER(id)},
    {"trial", validate_trial, write_trial},
    {"batch", validate_batch, write_any_text, MEMBER(batch)},
    {"condition", validate_condition, write_condition},
    {"variant", validate_variant, write_any_text, MEMBER(variant)},
    {"status", validate_status, write_status},
    {"reason", validate_any_prose, write_any_text, MEMBER(reason)},
    {"invalidated", validate_invalidated, write_invalidated},
    {"rubric", validate_rubric, write_any_json, MEMBER(rubric), .is_list = true},
    {"score", validate_score, write_any_number, MEMBER(score)},
    {"success", validate_success, write_success},
    {"confidence", validate_confidence, write_any_number, MEMBER(confidence)},
    {"abstained", validate_abstained, write_abstained},
    {"finished_at", validate_any_time, write_any_time, MEMBER(finished_at)},
    {"task_count", validate_task_count, write_any_count, MEMBER(task_count)},
    {"actions", validate_actions, write_actions, .is_list = true},
    {"resources", validate_resources, write_resources},
    {"violations", validate_violations, write_violations, .is_list = true},
    {"tags", validate_tags, write_tags},
    {"messages", validate_transcript, write_transcript, .is_list = true, .is_transcript = true},
    {"grader_notes", .is_transcript = true},
    {"tools", .is_list = true, .is_transcript = true},
};
const int run_field_count = G_N_ELEMENTS(run_fields);
G_STATIC_ASSERT(G_N_ELEMENTS(run_fields) < MOST_RUN_FIELDS);

const struct run_field *run_field_named(const char *name)
{
    for (int i = 0; i < run_field_count; i++) {
        if (*run_fields[i].name == *name && strcmp(run_fields[i].name, name) == 0)
            return &run_fields[i];
    }
    return NULL;
}

bool run_field_is_transcript(const char *name)
{
    const struct run_field *field = run_field_named(name);
    return field && field->is_transcript;
}

bool run_field_is_amount(const char *name)
{
    return g_str_equal(name, "score") || g_str_equal(name, "confidence") ||
           g_str_has_prefix(name, "resources.");
}

char *run_field_plain_name(const char *typed)
{
    return g_strdelimit(g_strstrip(g_ascii_strdown(typed, -1)), " -", '_');
}

char *run_field_spelling(const char *typed)
{
    static const char *const benchmark_members[] = {"name", "version", NULL};
    const char *dot = strchrnul(typed, '.');
    g_autofree char *start = g_strndup(typed, dot - typed), *field = run_field_plain_name(start);

    if (!*dot)
        return run_field_named(field) ? g_steal_pointer(&field) : NULL;
    g_autofree char *part = run_field_plain_name(dot + 1);
    bool known = false;
    if (g_str_equal(field, "agent"))
        known = g_strv_contains(agent_member_names, part) || g_str_has_prefix(part, "settings.");
    else if (g_str_equal(field, "benchmark"))
        known = g_strv_contains(benchmark_members, part);
    else if (g_str_equal(field, "resources") || g_str_equal(field, "tags"))
        known = *part;
    return known ? g_strconcat(field, ".", part, NULL) : NULL;
}

char *run_field_suggestion(const char *typed)
{
    static const char *const resources[] = {"cost_usd",     "tokens",      "seconds", "model_calls",
                                            "call_seconds", "tool_errors", NULL};
    g_autofree char *plain = run_field_plain_name(typed);
    const char *names[G_N_ELEMENTS(run_fields) + 1] = {0};

    if (g_strv_contains(resources, plain))
        return g_strdup_printf("; did you mean 'resources.%s'?", plain);
    if (g_str_has_prefix(typed, "agent."))
        return text_suggestion(typed + strlen("agent."), agent_member_names);
    for (int i = 0; i < run_field_count; i++)
        names[i] = run_fields[i].name;
    return text_suggestion(typed, names);
}
