#include "daemon/logs/record/kinds/logprob_record.h"

#include "daemon/logs/record/fields/run_fields.h"

static const char *const text_members[] = {"task", "text", "prompt", NULL};
static const char *const logprob_members[] = {"task", "alone", "in_context", NULL};

static char *column_among(const char *column, const char *const *members)
{
    g_autofree char *plain = run_field_plain_name(column);
    return g_strv_contains(members, plain) ? g_steal_pointer(&plain) : NULL;
}

static char *text_column(const char *column)
{
    return column_among(column, text_members);
}

static char *logprob_column(const char *column)
{
    return column_among(column, logprob_members);
}

static bool has_two_fields(const GPtrArray *fields)
{
    size_t known = 0;
    for (guint i = 0; i < fields->len; i++)
        known += fields->pdata[i] != NULL;
    return known >= 2;
}

static bool take_task(struct validator *validator, const json_t *record, const char **task,
                      struct error *err)
{
    validator->field = NULL;
    if (!validate_name(validator, json_object_get(record, "task"), task, err))
        return error_wrap(err, "task");
    return *task || error_set(err, ERR_INPUT, "task: missing");
}

static bool validate_text(struct validator *validator, json_t *record, void *out, struct error *err)
{
    struct named_text *text = out;

    text->text = json_text_at(record, "text") ?: json_text_at(record, "prompt");
    return take_task(validator, record, &text->task, err) &&
           ((text->text && *text->text) || error_set(err, ERR_INPUT, "text: missing"));
}

const struct record_kind text_kind = {
    .plural = "texts",
    .members = text_members,
    .column_field = text_column,
    .is_header = has_two_fields,
    .lacks_header = "none has the columns task and text",
    .validate = validate_text,
    .size = sizeof(struct named_text),
};

static bool take_logprob(const json_t *value, struct spelling spelling, double *out,
                         struct error *err)
{
    if (value_absent(value))
        return error_set(err, ERR_INPUT, "missing");
    return value_number(value, spelling, out, err) &&
           (*out <= 0 || value_unexpected(value, "a log-probability, which is 0 or less", err));
}

/* A prompt's first token has null. */
static size_t count_logprobs(const json_t *tokens)
{
    return json_array_size(tokens) - json_is_null(json_array_get(tokens, 0));
}

/* `own` is the number of the text's own log-probabilities, or 0 if only their mean was given. */
static bool take_mean(const json_t *value, size_t own, struct spelling spelling, double *mean,
                      struct error *err)
{
    if (!own)
        return take_logprob(value, spelling, mean, err);
    size_t count = count_logprobs(value), skipped = json_array_size(value) - count;
    g_autofree double *logprobs = g_new(double, count + 1);

    if (count < own)
        return error_set(err, ERR_INPUT, "expected a list of at least %zu numbers, as alone has",
                         own);
    for (size_t i = 0; i < count; i++) {
        if (!take_logprob(json_array_get(value, skipped + i), spelling, &logprobs[i], err))
            return error_wrap(err, "token %zu", skipped + i + 1);
    }
    *mean = context_mean(logprobs, count, own);
    return true;
}

bool logprobs_average(const json_t *alone, const json_t *in_context, struct spelling spelling,
                      struct text_logprobs *out, struct error *err)
{
    size_t own = count_logprobs(alone), draws = json_array_size(in_context);
    bool has_draws = draws && (!own || json_is_array(json_array_get(in_context, 0)));
    double mean = NAN, sum = 0;

    if (json_is_array(alone) && !own) {
        out->alone = out->in_context = NAN;
        return true;
    }
    if (!take_mean(alone, own, spelling, &out->alone, err))
        return error_wrap(err, "alone");
    draws = has_draws ? draws : 1;
    for (size_t i = 0; i < draws; i++) {
        if (!take_mean(has_draws ? json_array_get(in_context, i) : in_context, own, spelling, &mean,
                       err))
            return error_wrap(err, "in_context");
        sum += mean - out->alone;
    }
    out->in_context = out->alone + sum / (double)draws; /* so that equal means stay equal */
    return true;
}

/* A table's cell may hold a list as JSON. */
static const json_t *listed_at(struct validator *validator, const json_t *record, const char *key)
{
    const char *text = json_text_at(record, key);
    json_t *list = text && *text == '[' ? json_loads(text, 0, NULL) : NULL;
    return list ? validator_keep_json(validator, list) : json_object_get(record, key);
}

static bool validate_logprobs(struct validator *validator, json_t *record, void *out,
                              struct error *err)
{
    struct text_logprobs *text = out;

    return take_task(validator, record, &text->task, err) &&
           logprobs_average(listed_at(validator, record, "alone"),
                            listed_at(validator, record, "in_context"), validator->spelling, text,
                            err);
}

const struct record_kind logprob_kind = {
    .plural = "log-probabilities",
    .members = logprob_members,
    .numbers = logprob_members + 1,
    .column_field = logprob_column,
    .is_header = has_two_fields,
    .lacks_header = "none has the columns task, alone and in_context",
    .validate = validate_logprobs,
    .size = sizeof(struct text_logprobs),
};
