/* Every Eval Ever: numbered turns, or for a single turn the input and output. */
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

const char *const eee_transcript_lines[] = {"messages@", "interactions@", "input@", "output@",
                                            NULL};

/* Several members were text before the schema made lists of them. */
static json_t *first_or_only(json_t *value)
{
    return json_is_array(value) ? json_array_get(value, 0) : value;
}

void eee_put_transcript(json_t *run, const json_t *row)
{
    g_autoptr(GPtrArray) turns =
        sorted_by_number(pick_first(row, LIST("messages@", "interactions@")), "turn_idx");
    json_t *input = pick_first(row, LIST("input@.formatted", "input@.raw"));

    for (guint i = 0; i < turns->len; i++) {
        const json_t *turn = turns->pdata[i];
        json_t *message = message_add(run, pick_text(turn, "role"), pick(turn, "content"));
        put(message, "reasoning", pick(turn, "reasoning_trace"));
        put(message, "tool_calls", pick(turn, "tool_calls"));
        put(message, "tool_call_id", first_or_only(pick(turn, "tool_call_id")));
    }
    if (turns->len || !input)
        return;
    message_add(run, "user", input);
    put(message_add(run, "assistant", first_or_only(pick(row, "output@.raw"))), "reasoning",
        first_or_only(pick(row, "output@.reasoning_trace")));
}
