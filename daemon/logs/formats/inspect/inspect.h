/* The parts of the Inspect AI reader: inspect.c walks a log, header.c says who ran,
 * identity.c which run a sample is, and score.c how a sample did. */
#ifndef LOGS_FORMATS_INSPECT_INSPECT_H
#define LOGS_FORMATS_INSPECT_INSPECT_H
#include "daemon/logs/formats/harness.h"

/* Shape lines for what is used of a header. */
extern const char *const inspect_header_lines[];

/* A new run record with all that a log's samples have in common. */
json_t *inspect_common_fields(const json_t *header);

/* Whether the plan hands the model any tool. */
bool inspect_plan_has_tools(const json_t *header);

/* What is needed to tell which run each of a log's samples is. */
struct inspect_identity {
    char *merged_id;        /* of the log that this shard is merged into; NULL for no shard */
    bool ids_are_positions; /* in a shuffled list, so they name other questions in other logs */
    json_t *questions;
};

void inspect_identity_init(struct inspect_identity *identity, struct reading *reading,
                           const json_t *header);
void inspect_identity_clear(struct inspect_identity *identity);
void inspect_put_identity(const struct inspect_identity *identity, const json_t *header,
                          const json_t *sample, json_t *run);

/* The score that stands for a log's runs: a scorer, and a key if its value is an object. */
struct inspect_choice {
    char *scorer, *key;
};

/* Settles the choice at the first sample that has scores. Refuses an unknown --scorer. */
bool inspect_choose_score(struct reading *reading, const json_t *header, const json_t *sample,
                          struct inspect_choice *choice);

/* Gives the run its score and confidence, or its status and reason. */
void inspect_put_outcome(struct reading *reading, const struct inspect_choice *choice,
                         const json_t *sample, json_t *run);

/* What the header states about the chosen score. */
struct headline inspect_headline(const json_t *header, const struct inspect_choice *choice);
#endif
