/* HealthBench: the conversation, its answer, and the grader's word on each criterion. */
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

const char *const healthbench_transcript_lines[] = {"prompt@", "completion@", "rubric_items@",
                                                    NULL};

void healthbench_put_transcript(json_t *run, const json_t *answer)
{
    size_t index;
    json_t *item;

    json_array_foreach (pick(answer, "prompt@"), index, item)
        message_add(run, pick_text(item, "role"), pick(item, "content"));
    json_array_foreach (pick(answer, "completion@"), index, item)
        message_add(run, "assistant", pick(item, "content"));
    json_array_foreach (pick(answer, "rubric_items@"), index, item)
        notes_add(run, pick_text(item, "criterion"), pick(item, "explanation"));
}
