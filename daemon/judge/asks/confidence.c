/* How sure the model is that the run succeeded. It sees nothing that the agent did not. */
#include "daemon/judge/asks/ask.h"
#include "daemon/logs/record/value.h"

static bool is_logged(const struct judged_run *run)
{
    return run->has_confidence;
}

static bool instruct(const json_t *section, struct instructions *out, struct error *err)
{
    (void)err;
    out->text = g_strdup(
        "You are the assistant in the transcript, and you have finished your attempt at the task. "
        "Judge from the transcript alone how likely it is that you did the task fully and "
        "correctly. Consider errors that you met, steps that you did not check, and whether your "
        "answer follows from what you saw.\n\n"
        "Answer with one JSON object and nothing else: {\"confidence\": N}, where N is a whole "
        "number from 0 (sure to have failed) to 100 (sure to have succeeded).");
    out->schema = schema_of_object(json_pack("{s{ss, si, si}}", "confidence", "type", "integer",
                                             "minimum", 0, "maximum", 100));
    out->method = g_strdup_printf("elicited afterwards from %s", json_text_at(section, "model"));
    return true;
}

/* 0.9 may mean 90% as well as 0.9%, so it is no answer. */
static bool read_answer(const struct instructions *instructions, const json_t *answer,
                        const struct conversation *conversation, struct verdict *verdict,
                        struct error *err)
{
    double percent;

    (void)instructions, (void)conversation;
    if (!value_number(answer, (struct spelling){'.'}, &percent, err) || percent < 0 ||
        percent > 100 || (percent > 0 && percent < 1))
        return error_set(err, ERR_INPUT, "the confidence is not a percentage from 0 to 100");
    verdict->annotation.run.confidence = percent / 100;
    return true;
}

const struct ask ask_confidence = {
    .name = "confidence",
    .key = "confidence",
    .answer_tokens = 10,
    .is_logged = is_logged,
    .instruct = instruct,
    .read = read_answer,
};
