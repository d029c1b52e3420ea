/* A run record's single values. */
#include <string.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/validate/field_checks.h"

static bool name_unless_given(struct validator *validator, const char *given, const json_t *value,
                              const char **name, struct error *err)
{
    *name = given;
    return given || validate_name(validator, value, name, err);
}

bool validate_any_name(struct validator *validator, const json_t *value, struct error *err)
{
    return validate_name(validator, value, validator->member, err);
}

bool validate_any_prose(struct validator *validator, const json_t *value, struct error *err)
{
    return validate_prose(validator, value, LIMIT_PROSE_BYTES, validator->member, err);
}

bool validate_any_time(struct validator *validator, const json_t *value, struct error *err)
{
    *(int64_t *)validator->member = RUN_NO_TIME;
    return !value || value_time(value, validator->spelling, validator->member, err);
}

bool validate_any_day(struct validator *validator, const json_t *value, struct error *err)
{
    char *day = value ? value_day(value, validator->spelling, err) : NULL;

    *(const char **)validator->member = day ? validator_keep(validator, day) : NULL;
    return day || !value;
}

bool validate_task(struct validator *validator, const json_t *value, struct error *err)
{
    return validate_name(validator, value, &validator->run.task, err) &&
           (validator->run.task || validator->is_partial || error_set(err, ERR_INPUT, "missing"));
}

bool validate_task_count(struct validator *validator, const json_t *value, struct error *err)
{
    double count = (double)validator->options->task_count;

    if (!count && value &&
        (!value_number(value, validator->spelling, &count, err) || count != trunc(count) ||
         count < 1 || count > LIMIT_TASK_COUNT))
        return value_unexpected(value, "a whole number from 1 to 1000000", err);
    validator->run.task_count = (int64_t)count;
    return true;
}

bool validate_trial(struct validator *validator, const json_t *value, struct error *err)
{
    double number;

    if (!value)
        return validator->run.id || validator->is_partial ||
               error_set(err, ERR_INPUT, "missing; a run needs a trial number or an id");
    if (!value_number(value, validator->spelling, &number, err) || number != trunc(number) ||
        number < 0 || number > LIMIT_TRIAL)
        return value_unexpected(value, "a whole number, 0 or more", err);
    validator->run.trial = (int64_t)number;
    return true;
}

bool validate_batch(struct validator *validator, const json_t *value, struct error *err)
{
    return name_unless_given(validator, validator->options->batch, value, &validator->run.batch,
                             err);
}

/* The first choice is the default; -1 when it fails. */
static int choice_of(const json_t *value, const char *const *choices, struct error *err)
{
    if (!value)
        return 0;
    if (json_is_string(value))
        return value_choose(json_string_value(value), choices, err);
    value_unexpected(value, "text", err);
    return -1;
}

bool validate_condition(struct validator *validator, const json_t *value, struct error *err)
{
    const char *given = validator->options->condition;
    int choice =
        given ? value_choose(given, condition_names, err) : choice_of(value, condition_names, err);
    struct error overruled;
    int logged = given ? choice_of(value, condition_names, &overruled) : -1;

    if (logged >= 0)
        validator_override(validator, &validator->other_conditions, "condition",
                           condition_names[logged]);
    validator->run.condition = MAX(choice, 0);
    return choice >= 0;
}

bool validate_variant(struct validator *validator, const json_t *value, struct error *err)
{
    return name_unless_given(validator, validator->options->variant, value, &validator->run.variant,
                             err);
}

bool validate_status(struct validator *validator, const json_t *value, struct error *err)
{
    int choice = choice_of(value, run_status_names, err);
    validator->run.status = MAX(choice, 0);
    return choice >= 0;
}

/* Without the field, the wording of an excluded run's reason says it. */
static enum invalidation invalidation_in_reason(const struct run *run)
{
    static const char word[] = "invalidated";

    if (run->status != RUN_EXCLUDED || !run->reason ||
        g_ascii_strncasecmp(run->reason, word, strlen(word)) != 0)
        return INVALIDATION_NONE;
    return g_str_equal(run->reason, "invalidated until retried") ? INVALIDATION_UNTIL_RETRIED
                                                                 : INVALIDATION_FINAL;
}

bool validate_invalidated(struct validator *validator, const json_t *value, struct error *err)
{
    struct run *run = &validator->run;
    const char *text = json_string_value(value);
    bool invalidated;

    if (!value)
        run->invalidation = invalidation_in_reason(run);
    else if (text && !g_ascii_strcasecmp(text, invalidation_names[INVALIDATION_UNTIL_RETRIED]))
        run->invalidation = INVALIDATION_UNTIL_RETRIED;
    else if (value_boolean(value, &invalidated, err))
        run->invalidation = invalidated ? INVALIDATION_FINAL : invalidation_in_reason(run);
    else
        return value_unexpected(value, "true, false or until_retried", err);
    if (run->invalidation)
        run->status = RUN_EXCLUDED;
    return true;
}

bool validate_score(struct validator *validator, const json_t *value, struct error *err)
{
    struct run *run = &validator->run;
    bool passed;

    if (value && (json_is_boolean(value) || is_verdict_word(validator->options, value)))
        run->score = verdict_of(validator->options, value, &passed, err) && passed;
    else if (value && !validate_amount(validator, "score", NULL, value, &run->score, err))
        return false;
    if (fabs(run->score) > LIMIT_MAGNITUDE)
        return error_set(err, ERR_INPUT, "%g is beyond %g", run->score, LIMIT_MAGNITUDE);
    if (run->status != RUN_GRADED)
        run->score = NAN;
    return true;
}

/* The default threshold suits scores of 0 and 1. For others the user may not have chosen it. */
static void notice_threshold(struct validator *validator, double score)
{
    if (validator->noticed_threshold || validator->options->threshold != 1 || isnan(score) ||
        score == 0 || score == 1)
        return;
    validator->noticed_threshold = true;
    validator_notice(validator, "some scores are neither 0 nor 1; a run succeeds with a "
                                "score of 1 or more, and --threshold sets another bar");
}

bool validate_success(struct validator *validator, const json_t *value, struct error *err)
{
    struct run *run = &validator->run;
    bool success = score_reaches(run->score, validator->options->threshold);

    if (!value && isnan(run->score) && validator->is_partial)
        return true;
    if (value && !verdict_of(validator->options, value, &success, err))
        return false;
    if (run->status == RUN_GRADED && !value && isnan(run->score) && validator->options->missing) {
        run->status = validator->options->missing;
        run->reason = run->reason ?: "no outcome";
    }
    if (run->status == RUN_GRADED && !value && isnan(run->score))
        return error_set(err, ERR_INPUT,
                         "missing; a graded run needs success or score (a run with no grade has "
                         "status error, excluded or pending, which --missing can give it)");
    if (run->status == RUN_ERROR && success)
        return error_set(err, ERR_INPUT, "true, but status error counts as a failure");
    if (!value)
        notice_threshold(validator, run->score);
    run->success = success && run->status == RUN_GRADED;
    return true;
}

bool validate_confidence(struct validator *validator, const json_t *value, struct error *err)
{
    double scale = validator->options->confidence_scale, stated;

    if (!value)
        return true;
    if (!validate_amount(validator, "confidence", NULL, value, &stated, err))
        return false;
    if (json_is_string(value) && g_str_has_suffix(json_string_value(value), "%"))
        scale = 1;
    if (stated < 0 || stated > scale)
        return error_set(err, ERR_INPUT, "%.15g is not between 0 and %.15g%s", stated, scale,
                         scale == 1 && stated > 1 && stated <= 100
                             ? "; for percentages, pass --confidence-scale 100"
                             : "");
    validator->run.confidence = stated / scale;
    return true;
}

bool validate_abstained(struct validator *validator, const json_t *value, struct error *err)
{
    bool abstained;

    if (!value)
        return true;
    if (!value_boolean(value, &abstained, err))
        return false;
    validator->run.abstained = abstained ? ABSTENTION_YES : ABSTENTION_NO;
    return true;
}
