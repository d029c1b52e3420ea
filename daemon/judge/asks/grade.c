/* Whether a run meets each criterion of a weighted rubric. */
#include <string.h>

#include "daemon/base/text.h"
#include "daemon/judge/asks/ask.h"
#include "daemon/logs/record/value.h"

static bool is_logged(const struct judged_run *run)
{
    return !run->is_pending;
}

/* "3: TEXT", or TEXT alone for one point. */
static json_t *criterion_of(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    double points = parts[0] && parts[1] ? text_to_number(g_strstrip(parts[0])) : NAN;

    return json_pack("{ss, sf}", "criterion", isnan(points) ? text : g_strstrip(parts[1]), "points",
                     isnan(points) ? 1 : points);
}

static json_t *answer_schema(size_t criteria)
{
    json_t *item = schema_of_object(json_pack("{s{ss, si, sI}, s{ss}}", "criterion", "type",
                                              "integer", "minimum", 1, "maximum",
                                              (json_int_t)criteria, "met", "type", "boolean"));
    return schema_of_object(json_pack("{s{ss, so, sI, sI}}", "criteria", "type", "array", "items",
                                      item, "minItems", (json_int_t)criteria, "maxItems",
                                      (json_int_t)criteria));
}

static bool instruct(const json_t *section, struct instructions *out, struct error *err)
{
    const json_t *given = json_object_get(section, "criterion");
    double threshold = json_number_at(section, "threshold"), possible = 0;
    json_auto_t *rubric = json_array();
    g_autoptr(GString) text = g_string_new(
        "You grade what an AI assistant did in a transcript. Decide for each of these criteria, on "
        "its own, whether it is true of the assistant. Some may describe a fault; those too are "
        "met "
        "when they are true.\n\n");

    for (size_t i = 0; i < json_array_size(given); i++) {
        json_t *criterion = criterion_of(json_string_value(json_array_get(given, i)));
        json_array_append_new(rubric, criterion);
        possible += fmax(json_number_at(criterion, "points"), 0);
        g_string_append_printf(text, "%zu. %s\n", i + 1, json_text_at(criterion, "criterion"));
    }
    if (possible == 0)
        return error_set(err, ERR_USAGE,
                         "a grade needs a criterion with points above 0, as in '2: The assistant "
                         "names the price.'");
    g_string_append(text, "\nAnswer with one JSON object and nothing else, with one entry for each "
                          "criterion: {\"criteria\": [{\"criterion\": NUMBER, \"met\": true or "
                          "false}]}.");
    out->text = g_strdup(text->str);
    out->schema = answer_schema(json_array_size(rubric));
    out->method = g_strdup_printf("%s graded by a rubric", json_text_at(section, "model"));
    out->details = json_pack("{sO, sf, sf}", "rubric", rubric, "possible", possible, "threshold",
                             isnan(threshold) ? 1 : threshold);
    return true;
}

static bool read_answer(const struct instructions *instructions, const json_t *answer,
                        const struct conversation *conversation, struct verdict *verdict,
                        struct error *err)
{
    json_auto_t *rubric = json_deep_copy(json_object_get(instructions->details, "rubric"));
    struct run *run = &verdict->annotation.run;
    bool sound = json_array_size(answer) == json_array_size(rubric);
    double earned = 0;

    (void)conversation;
    for (size_t i = 0; sound && i < json_array_size(answer); i++) {
        const json_t *item = json_array_get(answer, i);
        json_t *criterion = json_array_get(rubric, json_count_at(item, "criterion") - 1);
        json_t *met = json_object_get(item, "met");
        sound = criterion && !json_object_get(criterion, "met") && json_is_boolean(met);
        json_object_set(criterion, "met", met);
        earned += json_is_true(met) ? json_number_at(criterion, "points") : 0;
    }
    if (!sound)
        return error_set(err, ERR_INPUT, "the answer does not have one verdict for each criterion");
    run->rubric = verdict_keep(verdict, json_to_text(rubric));
    run->score = earned / json_number_at(instructions->details, "possible");
    run->success = score_reaches(run->score, json_number_at(instructions->details, "threshold"));
    verdict->annotation.states_success = true;
    return true;
}

const struct ask ask_grade = {
    .name = "grade",
    .key = "criteria",
    .answer_tokens = 100,
    .sees_grader_notes = true,
    .is_logged = is_logged,
    .instruct = instruct,
    .read = read_answer,
};
