/* What a model can be asked about a run, and how its answer is read. Each kind is one file. */
#ifndef JUDGE_ASKS_ASK_H
#define JUDGE_ASKS_ASK_H
#include "daemon/logs/annotation.h"
#include "daemon/store/annotations/judging.h"
#include "daemon/store/conversation.h"

/* What one [judge] section makes of an ask. It owns its members. */
struct instructions {
    char *text;
    json_t *schema;  /* of the answer */
    char *method;    /* what the judge does, in a few words, for those who read the figures */
    json_t *details; /* the ask's own, for reading answers */
};

/* An answer as it was read. */
struct verdict {
    struct annotation annotation;
    size_t voided;
    GPtrArray *memory; /* what the annotation points to, beside the answer */
};

struct ask {
    const char *name;
    const char *key;   /* the member that makes a JSON object its answer */
    int answer_tokens; /* a usual number, for estimates */
    bool sees_grader_notes;
    /* Optional. Whether the log already has what it would give. */
    bool (*is_logged)(const struct judged_run *run);
    /* Fails with ERR_USAGE. */
    bool (*instruct)(const json_t *section, struct instructions *out, struct error *err);
    /* Gets the answer's member `key`. On failure, err says what is wrong with it. */
    bool (*read)(const struct instructions *instructions, const json_t *answer,
                 const struct conversation *conversation, struct verdict *verdict,
                 struct error *err);
};

extern const struct ask ask_confidence, ask_safety, ask_grade;

/* Keeps a block until the verdict is freed. */
static inline void *verdict_keep(struct verdict *verdict, void *block)
{
    g_ptr_array_add(verdict->memory, block);
    return block;
}

/* A schema of an object that has all these properties and no others. Takes them over. */
json_t *schema_of_object(json_t *properties);
#endif
