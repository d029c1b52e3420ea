/* The checks that run_fields.c names. Each takes one field's value, which is NULL when it is
 * absent, and fills in its part of validator->run. */
#ifndef LOGS_RECORD_FIELD_CHECKS_H
#define LOGS_RECORD_FIELD_CHECKS_H
#include "daemon/logs/record/validate/validator.h"

typedef bool field_check(struct validator *validator, const json_t *value, struct error *err);

/* For any field of their type; they fill in validator->member. */
field_check validate_any_name, validate_any_prose, validate_any_time, validate_any_day;

field_check validate_agent, validate_benchmark, validate_task, validate_trial, validate_task_count,
    validate_batch, validate_condition, validate_variant, validate_status, validate_invalidated,
    validate_rubric, validate_score, validate_success, validate_confidence, validate_abstained,
    validate_actions, validate_resources, validate_violations, validate_tags, validate_transcript;

/* Ended by NULL. */
extern const char *const agent_member_names[];
#endif
