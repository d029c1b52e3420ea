/* The fields messages, grader_notes and tools. A fault in them never costs the run. */
#include "daemon/logs/record/transcript.h"
#include "daemon/logs/record/validate/field_checks.h"

/* A spreadsheet's cell holds an array as JSON text. */
static const json_t *array_in(struct validator *validator, const json_t *value)
{
    json_t *parsed = json_is_string(value) ? json_loads(json_string_value(value), 0, NULL) : NULL;
    return parsed ? validator_keep_json(validator, parsed) : value;
}

/* NULL when there are none. */
static const json_t *messages_of(struct validator *validator, const json_t *value)
{
    const json_t *messages = array_in(validator, value);
    struct error fault;

    if (!messages || transcript_check_messages(messages, &fault))
        return messages;
    if (!validator->noticed_transcript)
        validator_notice(validator, "messages: %s; such runs are stored without their messages",
                         fault.message);
    validator->noticed_transcript = true;
    return NULL;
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
    char *transcript =
        transcript_text(messages_of(validator, value), json_object_get(record, "grader_notes"),
                        array_in(validator, json_object_get(record, "tools")));
    if (transcript)
        validator->run.transcript = validator_keep(validator, transcript);
    return true;
}
