/* The one way from a run record (relix-runs(5)) to a struct run. A validator belongs to one
 * thread. */
#ifndef LOGS_RECORD_VALIDATE_H
#define LOGS_RECORD_VALIDATE_H
#include "daemon/logs/format.h"
#include "daemon/logs/record/lookalikes.h"
#include "daemon/logs/record/value.h"

enum run_field {
    FIELD_AGENT,
    FIELD_BENCHMARK,
    FIELD_TASK,
    FIELD_GROUP,
    FIELD_ID,
    FIELD_TRIAL,
    FIELD_BATCH,
    FIELD_CONDITION,
    FIELD_VARIANT,
    FIELD_STATUS,
    FIELD_REASON,
    FIELD_RUBRIC,
    FIELD_SCORE,
    FIELD_SUCCESS,
    FIELD_CONFIDENCE,
    FIELD_ABSTAINED,
    FIELD_FINISHED_AT,
    FIELD_ACTIONS,
    FIELD_RESOURCES,
    FIELD_VIOLATIONS,
    FIELD_TAGS,
    FIELD_COUNT,
};

/* Indexed by the enum and ended by NULL. */
extern const char *const run_field_names[FIELD_COUNT + 1];
extern const char *const agent_member_names[];

/* The proper spelling of a field or of a part of one, such as "Agent.Model" or "finished at"; NULL
 * when the run record has none such. The caller frees it. */
char *run_field_spelling(const char *typed);

struct validator {
    struct reading *reading;
    struct spelling spelling;

    /* The record in hand, and what is made of it. All lives until the next record. */
    const json_t *values[FIELD_COUNT]; /* NULL when absent */
    struct run run;
    GArray *actions, *resources, *violations, *tags;
    GPtrArray *texts, *documents;

    const char *field; /* at fault */
    bool lacks_name;   /* the fault is that no agent or benchmark is named */

    int field_at[FIELD_COUNT]; /* which field came at each place of the record before */
    GHashTable *plain_tags;    /* names found not to be those of secrets */
    const struct known_agent *latest_agent;
    GHashTable *agents;  /* met lately, since describing one is slow */
    GHashTable *unknown; /* names of fields that were ignored */

    char *overridden[FIELD_COUNT]; /* the first logged value that an option replaced */
    bool noticed[FIELD_COUNT];     /* the source has had its notice about this field */
    struct lookalikes names[FIELD_TASK + 1];
};

struct validator *validator_new(struct reading *reading);
void validator_free(struct validator *validator);

/* Fills in validator->run, which borrows from the record. */
bool validate_run(struct validator *validator, json_t *record, struct error *err) MUST_CHECK;

/* The same for a part of a run: a field that neither the record nor an option gives is absent. */
bool validate_given_fields(struct validator *validator, json_t *record,
                           struct error *err) MUST_CHECK;

/* Says so if the valid run's agent, benchmark or task looks like an earlier one, typed otherwise.
 */
void validator_compare_names(struct validator *validator);

/* The rest is for the validator's own files. */

/* Keeps text, or a JSON value, until the next record. */
const char *validator_keep(struct validator *validator, char *text);
json_t *validator_keep_json(struct validator *validator, json_t *value);

void validator_ignore(struct validator *validator, const char *prefix, const char *name);

/* Call when an option replaces a logged value, which may be NULL. Says so if that pools runs. */
void validator_override(struct validator *validator, enum run_field field, const char *logged);

/* Text or a number as a name, without secrets or spaces around it; NULL when it is absent. */
bool validate_name(struct validator *validator, const json_t *value, const char **name,
                   struct error *err) MUST_CHECK;
bool validate_name_text(struct validator *validator, const char **name,
                        struct error *err) MUST_CHECK;

/* The same for text that is cut when too long, not refused. */
bool validate_prose(struct validator *validator, const json_t *value, size_t most_bytes,
                    const char **prose, struct error *err) MUST_CHECK;

/* Each checks one field, whose value is NULL when absent, and fills in its part of the run. */
typedef bool field_check(struct validator *validator, const json_t *value, struct error *err);
field_check validate_agent, validate_benchmark, validate_rubric, validate_actions,
    validate_resources, validate_violations, validate_tags;

void known_agent_free(void *agent);
#endif
