/* The fields messages, grader_notes and tools. A fault in them never costs the run. */
#include "daemon/logs/record/field_checks.h"
#include "daemon/logs/record/transcript.h"

/* A spreadsheet's cell holds an array as JSON text. */
static const json_t *array_in(struct validator *validator, const json_t *value)
{
    json_t *parsed = json_is_string(value) ? json_loads(json_string_value(value), 0, NULL) : NULL;
    return parsed ? validator_keep_json(validator, parsed) : value;
}

/* NULL when there are none. */
static json_t *messages_of(struct validator *validator, const json_t *value)
{
    struct error fault;
    json_auto_t *messages = value ? transcript_messages(array_in(validator, value), &fault) : NULL;

    if (value && !messages && !validator->noticed_transcript) {
        validator->noticed_transcript = true;
        validator_notice(validator, "messages: %s; such runs are stored without their messages",
                         fault.message);
    }
    return json_array_size(messages) ? json_incref(messages) : NULL;
}

bool validate_transcript(struct validator *validator, const json_t *value, struct error *err)
{
    const json_t *record = validator->record;

    (void)err;
    if (!validator->options->transcripts) {
        if (value && !validator->noticed_transcript)
            validator_notice(validator, "messages are not stored unless you give --transcripts");
        validator->noticed_transcript |= value != NULL;
        return true;
    }
    json_auto_t *transcript =
        json_pack("{so*, so*, so*}", "messages", messages_of(validator, value), "grader_notes",
                  transcript_notes(json_object_get(record, "grader_notes")), "tools",
                  transcript_tools(array_in(validator, json_object_get(record, "tools"))));
    if (json_object_size(transcript))
        validator->run.transcript = validator_keep(validator, json_to_text(transcript));
    return true;
}
