/* tau-bench logs OpenAI's messages. tau2-bench has a shape of its own, and ticks for voice. */
#include "daemon/logs/formats/tau/tau_text.h"
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"
#include "daemon/logs/limits.h"

const char *const tau_bench_transcript_lines[] = {"traj@", "info@.reward_info", NULL};

/* The strategies act and react write a call as text, and get its result from the user. */
static void add_tau_bench_message(json_t *run, const json_t *turn)
{
    const char *text = pick_text(turn, "content");
    const char *result = tau_bench_tool_result(turn);
    json_t *message = message_add(run, result ? "tool" : pick_text(turn, "role"), NULL);
    json_auto_t *action = pick_is(turn, "role", "assistant") ? tau_bench_action_in(text) : NULL;

    put_members(message, turn,
                LIST("content", "tool_calls", "tool_call_id", "name", "reasoning_content"));
    if (pick_text(action, "name") && !pick_is(action, "name", "respond") &&
        !pick(turn, "tool_calls"))
        message_add_call(message, NULL, pick(action, "name"), pick(action, "arguments"));
    if (tau_bench_is_error(result))
        put(message, "error", json_true());
}

void tau_bench_put_transcript(json_t *run, const json_t *record)
{
    size_t index;
    json_t *turn;

    json_array_foreach (pick(record, "traj@"), index, turn)
        add_tau_bench_message(run, turn);
    notes_add(run, "checks", pick(record, "info@.reward_info.info"));
    notes_add(run, "expected actions", pick(record, "info@.reward_info.actions"));
}

const char *const tau2_header_transcript_lines[] = {"info@.environment_info.policy",
                                                    "info@.environment_info.tool_defs", NULL};

const char *const tau2_transcript_lines[] = {
    "messages@[].role",
    "messages@[].id",
    "messages@[].content",
    "messages@[].requestor",
    "messages@[].error",
    "messages@[].tool_calls",
    "ticks[].agent_chunk@.content",
    "ticks[].user_chunk@.content",
    "ticks[].agent_tool_calls@",
    "ticks[].agent_tool_results@",
    "reward_info@",
    NULL,
};

static void add_tau2_result(json_t *run, const json_t *result)
{
    json_t *message = message_add(run, "tool", pick(result, "content"));

    put(message, "tool_call_id", pick(result, "id"));
    put(message, "error", pick(result, "error"));
}

/* The customer's own tool calls and their results are left out: the agent sees neither. */
static void add_tau2_message(json_t *run, const json_t *turn)
{
    if (pick_is(turn, "role", "assistant"))
        put(message_add(run, "assistant", pick(turn, "content")), "tool_calls",
            pick(turn, "tool_calls"));
    else if (pick_is(turn, "role", "tool") && !pick_is(turn, "requestor", "user"))
        add_tau2_result(run, turn);
    else if (!pick_is(turn, "role", "tool") && pick(turn, "content"))
        message_add(run, pick_text(turn, "role"), pick(turn, "content"));
}

/* Speech comes a few words a tick. */
static void add_speech(json_t *run, const char *role, const char *words)
{
    if (!words)
        return;
    json_t *message = message_continue(run, role);
    if (json_string_length(pick(message, "content")) > LIMIT_TEXT_BYTES / 2)
        message = message_add(run, role, NULL);
    put_format(message, "content", "%s%s", pick_text(message, "content") ?: "", words);
}

static void add_tick(json_t *run, const json_t *tick)
{
    size_t index;
    json_t *item;

    add_speech(run, "user", pick_text(tick, "user_chunk@.content"));
    add_speech(run, "assistant", pick_text(tick, "agent_chunk@.content"));
    json_array_foreach (pick(tick, "agent_tool_calls@"), index, item)
        message_add_call(message_continue(run, "assistant"), pick(item, "id"), pick(item, "name"),
                         pick(item, "arguments"));
    json_array_foreach (pick(tick, "agent_tool_results@"), index, item)
        add_tau2_result(run, item);
}

void tau2_put_transcript(json_t *run, const json_t *header, const json_t *simulation)
{
    const json_t *environment = pick(header, "info@.environment_info");
    json_t *turns = pick(simulation, "messages@"), *item;
    json_t *ticks = json_array_size(turns) ? NULL : pick(simulation, "ticks");
    const char *name;
    size_t index;

    if (pick(environment, "policy") && (json_array_size(turns) || json_array_size(ticks)))
        message_add(run, "system", pick(environment, "policy"));
    json_array_foreach (turns, index, item)
        add_tau2_message(run, item);
    json_array_foreach (ticks, index, item)
        add_tick(run, item);
    json_object_foreach (pick(environment, "tool_defs"), name, item)
        json_array_append_new(json_array_at(run, "tools"), json_string(name));
    json_object_foreach (pick(simulation, "reward_info@"), name, item)
        notes_add(run, name, g_str_equal(name, "reward") ? NULL : item);
}
