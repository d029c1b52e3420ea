/* ATIF: each step is a message, and what it observed follows it. */
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

const char *const atif_transcript_lines[] = {
    "steps@[].source",
    "steps@[].message",
    "steps@[].reasoning_content",
    "steps@[].is_copied_context",
    "steps@[].tool_calls",
    "steps@[].observation.results",
    "agent@.tool_definitions",
    NULL,
};

static void add_step(json_t *run, const json_t *step)
{
    const char *role = pick_is(step, "source", "agent") ? "assistant" : pick_text(step, "source");
    json_t *message = message_add(run, role, pick(step, "message")), *item;
    size_t index;

    put(message, "reasoning", pick(step, "reasoning_content"));
    json_array_foreach (pick(step, "tool_calls"), index, item)
        message_add_call(message, pick(item, "tool_call_id"), pick(item, "function_name"),
                         pick(item, "arguments"));
    json_array_foreach (pick(step, "observation.results"), index, item) {
        if (pick_first(item, LIST("content", "source_call_id")))
            put(message_add(run, "tool", pick(item, "content")), "tool_call_id",
                pick(item, "source_call_id"));
    }
}

void atif_add_transcript(json_t *run, const json_t *trajectory)
{
    size_t index;
    json_t *step;

    json_array_foreach (pick(trajectory, "steps@"), index, step) {
        if (!json_is_true(pick(step, "is_copied_context")))
            add_step(run, step);
    }
    put(run, "tools", pick(trajectory, "agent@.tool_definitions"));
}
