/* What checking a source's records needs: the record in hand, what earlier ones showed, and text
 * that is fit to be stored. A validator belongs to one thread. */
#ifndef LOGS_RECORD_VALIDATOR_H
#define LOGS_RECORD_VALIDATOR_H
#include "daemon/logs/record/options.h"
#include "daemon/logs/record/validate/lookalikes.h"
#include "daemon/logs/record/value.h"
#include "metrics/run.h"

enum { MOST_RUN_FIELDS = 40 };

struct validator_setup {
    const struct read_options *options;
    bool from_harness, marks_tool_errors; /* as in struct format */
    void (*notice)(void *context, const char *text);
    void *context;
};

/* The values that an option has replaced in one field. */
struct overridden {
    char *first;
    bool noticed;
};

struct validator {
    struct validator_setup setup;
    const struct read_options *options;
    struct spelling spelling;
    const json_t
        *decimal_marks; /* of a table: each field whose column shows its own, to "." or "," */

    /* The record in hand, and what is made of it. All lives until the next record. */
    const json_t *record;
    bool is_partial; /* no field is required */
    struct run run, former;
    void *member; /* of the run, for the field that is being checked */
    GArray *actions, *resources, *violations, *tags;
    GPtrArray *texts, *documents;

    const char *field; /* at fault */
    bool lacks_name;   /* the fault is that no agent or benchmark is named */

    int field_at[MOST_RUN_FIELDS]; /* which field came at each place of the record before */
    GHashTable *plain_tags;        /* names found not to be those of secrets */
    const struct known_agent *latest_agent;
    GHashTable *agents; /* met lately, since describing one is slow */
    json_t *unknown;    /* the names of the fields that were ignored, as keys */

    struct overridden other_agents, other_benchmarks, other_conditions;
    struct lookalikes names[3]; /* of agents, benchmarks and tasks */
    bool noticed_lookalike[3], noticed_threshold, noticed_transcript, noticed_mark;
};

struct known_agent {
    json_t *stated;
    char *name;    /* NULL when none is stated or can be derived */
    char *details; /* NULL when there are none */
    char *version;
    char *former_name; /* as format 1 of the store derived it; NULL if no different */
};

struct validator *validator_new(const struct validator_setup *setup);
void validator_free(struct validator *validator);

void known_agent_free(void *agent);

void validator_notice(struct validator *validator, const char *format, ...) PRINTF_LIKE(2);

/* Says so if the valid run's agent, benchmark or task looks like an earlier one, typed otherwise.
 */
void validator_compare_names(struct validator *validator);

/* Keeps text, or a JSON value, until the next record starts. */
void validator_start_record(struct validator *validator);
const char *validator_keep(struct validator *validator, char *text);
json_t *validator_keep_json(struct validator *validator, json_t *value);

/* Notes a field that the run record lacks. */
void validator_ignore(struct validator *validator, const char *prefix, const char *name);

/* Call when an option replaces a logged value, which may be NULL. Says so if that pools runs. */
void validator_override(struct validator *validator, struct overridden *values, const char *option,
                        const char *logged);

/* Text or a number as a name, without secrets or spaces around it; NULL when it is absent. */
bool validate_name(struct validator *validator, const json_t *value, const char **name,
                   struct error *err) MUST_CHECK;
bool validate_name_text(struct validator *validator, const char **name,
                        struct error *err) MUST_CHECK;

/* A score, a confidence or, with a part, a resource: as its column writes numbers, and scaled. */
bool validate_amount(struct validator *validator, const char *field, const char *part,
                     const json_t *value, double *out, struct error *err) MUST_CHECK;

/* True or false, also in the words of --true and --false. */
bool is_verdict_word(const struct read_options *options, const json_t *value);
bool verdict_of(const struct read_options *options, const json_t *value, bool *out,
                struct error *err) MUST_CHECK;

/* As validate_name, for text that is cut when too long, not refused. */
bool validate_prose(struct validator *validator, const json_t *value, size_t most_bytes,
                    const char **prose, struct error *err) MUST_CHECK;
#endif
