/* A task's conversation: the agent's own history, or else the logged call with the most messages.
 * All are held until the file ends. */
#include <string.h>

#include "daemon/logs/formats/hal/hal.h"
#include "daemon/logs/limits.h"

void hal_shape_transcript(struct reading *reading, struct shape *shape)
{
    reading_shape_transcript(reading, shape, "raw_eval_results.*", LIST("conversation_history@"));
    if (!reading->options->transcripts)
        return;
    shape_add_copies(shape, "raw_eval_results.agent_output.*", LIST("history@"));
    shape_add_copies(shape, "raw_logging_results.*", LIST("messages@"));
    shape_add_copies(shape, "raw_logging_results[]",
                     LIST("inputs@.messages", "inputs@.tools", "output@.choices[].message"));
}

static void hold(struct hal_file *file, char **place, const json_t *value)
{
    file->transcript_bytes -= *place ? strlen(*place) : 0;
    g_free(*place);
    *place = value ? json_to_text(value) : NULL;
    file->transcript_bytes += *place ? strlen(*place) : 0;
}

void hal_note_transcript(struct hal_file *file, struct hal_task *task, const json_t *entry)
{
    if (!file->reading->options->transcripts)
        return;
    json_t *own = pick_first(entry, LIST("conversation_history@", "history@"));
    json_t *stated = own ?: pick_first(entry, LIST("messages@", "inputs@.messages"));
    size_t count = json_array_size(own) ? SIZE_MAX : json_array_size(stated);

    if (count <= task->message_count || !json_is_array(stated))
        return;
    if (file->transcript_bytes > LIMIT_HELD_TRANSCRIPTS) {
        reading_notice(file->reading,
                       "the transcripts of a HAL file take over %d MiB, so the rest were left "
                       "out; their runs were read as usual",
                       LIMIT_HELD_TRANSCRIPTS / MIB);
        return;
    }
    json_auto_t *messages = json_copy(stated);
    json_array_append(messages, pick(json_array_get(pick(entry, "output@.choices"), 0), "message"));
    task->message_count = count;
    hold(file, &task->messages, messages);
    hold(file, &task->tools, pick(entry, "inputs@.tools"));
}

/* The run record takes an array as JSON text too. */
void hal_put_transcript(json_t *run, const struct hal_task *task)
{
    put_text(run, "messages", task->messages);
    put_text(run, "tools", task->tools);
}
