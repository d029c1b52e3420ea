/* Gaia2 logs each message and tool call as an event of an app. A lite trace has only text. */
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

const char *const gaia2_transcript_lines[] = {
    "completed_events@[].event_type",
    "completed_events@[].action",
    "completed_events@[].metadata.return_value",
    "completed_events@[].metadata.exception",
    "per_agent_interaction_histories@.*[].role",
    "per_agent_interaction_histories@.*[].content",
    "validation_rationale@",
    "metadata@.rationale",
    NULL,
};

const char *const gaia2_cli_event_lines[] = {"args@", "ret@", NULL};

struct event {
    const char *app, *function;
    json_t *arguments, *result, *error;
};

static void add_event(json_t *run, struct event event, bool is_agents)
{
    json_t *text = pick(event.arguments, "content");

    if (g_strcmp0(event.function, "send_message_to_agent") == 0) {
        message_add(run, "user", text);
    } else if (is_agents && event.function) {
        json_auto_t *name = json_sprintf("%s%s%s", event.app ? event.app : "",
                                         event.app ? "__" : "", event.function);
        json_auto_t *id = json_sprintf("%zu", json_array_size(pick(run, "messages")));
        bool speaks = g_str_equal(event.function, "send_message_to_user");
        message_add_call(message_add(run, "assistant", speaks ? text : NULL), id, name,
                         event.arguments);
        json_t *answer = message_add(run, "tool", event.result);
        put(answer, "tool_call_id", id);
        put(answer, "error", event.error);
    }
}

static void add_completed_event(json_t *run, const json_t *event)
{
    json_auto_t *arguments = json_object();
    size_t index;
    json_t *argument;

    json_array_foreach (pick(event, "action.args"), index, argument)
        put(arguments, pick_text(argument, "name") ?: "", pick(argument, "value"));
    add_event(run,
              (struct event){pick_text(event, "action.app"), pick_text(event, "action.function"),
                             arguments, pick(event, "metadata.return_value"),
                             pick(event, "metadata.exception")},
              pick_is(event, "event_type", "AGENT"));
}

/* The main agent's history comes first. */
static void add_history(json_t *run, json_t *histories)
{
    size_t index;
    json_t *turn;

    json_array_foreach (json_object_iter_value(json_object_iter(histories)), index, turn)
        message_add(run, pick_is(turn, "role", "tool-response") ? "tool" : pick_text(turn, "role"),
                    pick(turn, "content"));
}

void gaia2_put_transcript(json_t *run, const json_t *row, const json_t *full, const json_t *lite)
{
    size_t index;
    json_t *event;

    json_array_foreach (pick(full, "completed_events@"), index, event)
        add_completed_event(run, event);
    if (!pick(run, "messages"))
        add_history(run, pick(lite, "per_agent_interaction_histories@"));
    notes_add(run, NULL, pick(lite, "validation_rationale@") ?: pick(row, "metadata@.rationale"));
}

void gaia2_cli_put_transcript(json_t *run, const json_t *events)
{
    size_t index;
    json_t *event;

    json_array_foreach (events, index, event) {
        if (json_object_get(event, "args@"))
            add_event(run,
                      (struct event){pick_text(event, "app"), pick_text(event, "fn"),
                                     pick(event, "args@"), pick(event, "ret@")},
                      true);
    }
}
