/* A run record's single values, and the order in which all fields are checked. */
#include "daemon/logs/record/validate.h"

#include <string.h>

#include "daemon/logs/limits.h"

static bool name_unless_given(struct validator *validator, const char *given, const json_t *value,
                              const char **name, struct error *err)
{
    *name = given;
    return given || validate_name(validator, value, name, err);
}

static bool validate_task(struct validator *validator, const json_t *value, struct error *err)
{
    return validate_name(validator, value, &validator->run.task, err) &&
           (validator->run.task || error_set(err, ERR_INPUT, "missing"));
}

static bool validate_group(struct validator *validator, const json_t *value, struct error *err)
{
    return validate_name(validator, value, &validator->run.group, err);
}

static bool validate_id(struct validator *validator, const json_t *value, struct error *err)
{
    return validate_name(validator, value, &validator->run.id, err);
}

static bool validate_trial(struct validator *validator, const json_t *value, struct error *err)
{
    double number;

    if (!value)
        return validator->run.id ||
               error_set(err, ERR_INPUT, "missing; a run needs a trial number or an id");
    if (!value_number(value, validator->spelling, &number, err) || number != trunc(number) ||
        number < 0 || number > LIMIT_TRIAL)
        return value_unexpected(value, "a whole number, 0 or more", err);
    validator->run.trial = (int64_t)number;
    return true;
}

static bool validate_batch(struct validator *validator, const json_t *value, struct error *err)
{
    return name_unless_given(validator, validator->reading->options->batch, value,
                             &validator->run.batch, err);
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

static bool validate_condition(struct validator *validator, const json_t *value, struct error *err)
{
    const char *given = validator->reading->options->condition;
    int choice =
        given ? value_choose(given, condition_names, err) : choice_of(value, condition_names, err);
    struct error overruled;
    int logged = given ? choice_of(value, condition_names, &overruled) : -1;

    if (logged >= 0)
        validator_override(validator, FIELD_CONDITION, condition_names[logged]);
    validator->run.condition = MAX(choice, 0);
    return choice >= 0;
}

static bool validate_variant(struct validator *validator, const json_t *value, struct error *err)
{
    return name_unless_given(validator, validator->reading->options->variant, value,
                             &validator->run.variant, err);
}

static bool validate_status(struct validator *validator, const json_t *value, struct error *err)
{
    int choice = choice_of(value, run_status_names, err);
    validator->run.status = MAX(choice, 0);
    return choice >= 0;
}

static bool validate_reason(struct validator *validator, const json_t *value, struct error *err)
{
    return validate_prose(validator, value, LIMIT_PROSE_BYTES, &validator->run.reason, err);
}

static bool validate_score(struct validator *validator, const json_t *value, struct error *err)
{
    struct run *run = &validator->run;

    if (json_is_boolean(value))
        run->score = json_is_true(value);
    else if (value && !value_number(value, validator->spelling, &run->score, err))
        return false;
    if (fabs(run->score) > LIMIT_MAGNITUDE)
        return error_set(err, ERR_INPUT, "%g is beyond %g", run->score, LIMIT_MAGNITUDE);
    if (run->status != RUN_GRADED)
        run->score = NAN;
    return true;
}

/* A sum such as 0.1 + 0.7 must reach 0.8. */
static bool reaches(double score, double threshold)
{
    const double rounding = 1e-9;
    return score >= threshold - rounding * fabs(threshold);
}

/* The default threshold suits scores of 0 and 1. For others the user may not have chosen it. */
static void notice_threshold(struct validator *validator, double score)
{
    if (validator->noticed[FIELD_SCORE] || validator->reading->options->threshold != 1 ||
        isnan(score) || score == 0 || score == 1)
        return;
    validator->noticed[FIELD_SCORE] = true;
    reading_notice(validator->reading, "some scores are neither 0 nor 1; a run succeeds with a "
                                       "score of 1 or more, and --threshold sets another bar");
}

static bool validate_success(struct validator *validator, const json_t *value, struct error *err)
{
    struct run *run = &validator->run;
    bool success = reaches(run->score, validator->reading->options->threshold);

    if (value && !value_boolean(value, &success, err))
        return false;
    if (run->status == RUN_GRADED && !value && isnan(run->score))
        return error_set(err, ERR_INPUT,
                         "missing; a graded run needs success or score (a run with no grade has "
                         "status error or excluded)");
    if (run->status == RUN_ERROR && success)
        return error_set(err, ERR_INPUT, "true, but status error counts as a failure");
    if (!value)
        notice_threshold(validator, run->score);
    run->success = success && run->status == RUN_GRADED;
    return true;
}

static bool validate_confidence(struct validator *validator, const json_t *value, struct error *err)
{
    double scale = validator->reading->options->confidence_scale, stated;

    if (!value)
        return true;
    if (!value_number(value, validator->spelling, &stated, err))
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

static bool validate_abstained(struct validator *validator, const json_t *value, struct error *err)
{
    bool abstained;

    if (!value)
        return true;
    if (!value_boolean(value, &abstained, err))
        return false;
    validator->run.abstained = abstained ? ABSTENTION_YES : ABSTENTION_NO;
    return true;
}

static bool validate_finished_at(struct validator *validator, const json_t *value,
                                 struct error *err)
{
    return !value || value_time(value, validator->spelling, &validator->run.finished_at, err);
}

/* A check may rely on those before it. */
static field_check *const checks[FIELD_COUNT] = {
    [FIELD_AGENT] = validate_agent,
    [FIELD_BENCHMARK] = validate_benchmark,
    [FIELD_TASK] = validate_task,
    [FIELD_GROUP] = validate_group,
    [FIELD_ID] = validate_id,
    [FIELD_TRIAL] = validate_trial,
    [FIELD_BATCH] = validate_batch,
    [FIELD_CONDITION] = validate_condition,
    [FIELD_VARIANT] = validate_variant,
    [FIELD_STATUS] = validate_status,
    [FIELD_REASON] = validate_reason,
    [FIELD_RUBRIC] = validate_rubric,
    [FIELD_SCORE] = validate_score,
    [FIELD_SUCCESS] = validate_success,
    [FIELD_CONFIDENCE] = validate_confidence,
    [FIELD_ABSTAINED] = validate_abstained,
    [FIELD_FINISHED_AT] = validate_finished_at,
    [FIELD_ACTIONS] = validate_actions,
    [FIELD_RESOURCES] = validate_resources,
    [FIELD_VIOLATIONS] = validate_violations,
    [FIELD_TAGS] = validate_tags,
};

/* FIELD_COUNT when there is none of that name. */
static int field_named(const char *key, int guess)
{
    if (guess < FIELD_COUNT && strcmp(run_field_names[guess], key) == 0)
        return guess;
    int field = 0;
    while (field < FIELD_COUNT && strcmp(run_field_names[field], key) != 0)
        field++;
    return field;
}

static void sort_members(struct validator *validator, json_t *record)
{
    size_t place = 0;

    memset(validator->values, 0, sizeof validator->values);
    for (void *at = json_object_iter(record); at; at = json_object_iter_next(record, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        int *field = &validator->field_at[place++ % FIELD_COUNT];

        *field = field_named(key, *field);
        if (*field == FIELD_COUNT)
            validator_ignore(validator, "", key);
        else if (!value_absent(value))
            validator->values[*field] = value;
    }
}

/* Of the fields that a run cannot do without, whether this one is left out. */
static bool is_left_out(const struct validator *validator, enum run_field field)
{
    const struct read_options *options = validator->reading->options;

    return !validator->values[field] && (field == FIELD_TASK || field == FIELD_TRIAL ||
                                         (field == FIELD_AGENT && !options->agent) ||
                                         (field == FIELD_BENCHMARK && !options->benchmark) ||
                                         (field == FIELD_SUCCESS && isnan(validator->run.score)));
}

static bool validate_fields(struct validator *validator, json_t *record, bool whole,
                            struct error *err)
{
    g_ptr_array_set_size(validator->texts, 0);
    g_ptr_array_set_size(validator->documents, 0);
    validator->lacks_name = false;
    validator->run = (struct run){
        .trial = RUN_NO_TRIAL, .score = NAN, .confidence = NAN, .finished_at = RUN_NO_TIME};
    sort_members(validator, record);

    for (int field = 0; field < FIELD_COUNT; field++) {
        if ((whole || !is_left_out(validator, field)) &&
            !checks[field](validator, validator->values[field], err)) {
            validator->field = run_field_names[field];
            return error_wrap(err, "%s", validator->field);
        }
    }
    return true;
}

bool validate_run(struct validator *validator, json_t *record, struct error *err)
{
    return validate_fields(validator, record, true, err);
}

bool validate_given_fields(struct validator *validator, json_t *record, struct error *err)
{
    return validate_fields(validator, record, false, err);
}
