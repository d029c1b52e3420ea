/* What the files of the HAL reader share. */
#ifndef LOGS_FORMATS_HAL_HAL_H
#define LOGS_FORMATS_HAL_HAL_H
#include "daemon/logs/formats/harness.h"

/* What is known of one task, gathered from the several parts of a file. */
struct hal_task {
    char *id;
    uint64_t line;
    /* From its entry in raw_eval_results; NULL when absent. */
    json_t *result; /* the entry, unless it is an object and --field has no use for it */
    json_t *score, *actions, *confidence, *abstained, *violations, *tool_errors;
    double cost, stated_tokens;

    /* Under --transcripts, as JSON text, which takes far less memory; NULL when absent. */
    char *messages, *tools;
    size_t message_count; /* SIZE_MAX for the agent's own history, which no logged call replaces */

    enum { HAL_UNLISTED, HAL_FAILED, HAL_SUCCEEDED } listed;
    double calls, tokens, call_seconds, timed_calls;
};

struct hal_file {
    struct reading *reading;
    GPtrArray *tasks; /* in the order met */
    GHashTable *by_id;
    char *run_id;
    json_t *action_names; /* each held once, under itself */
    size_t held_bytes;    /* roughly */
    size_t transcript_bytes;
    json_t *listed_scores; /* AssistantBench's, which name no task */
    /* Known at the file's end: */
    const json_t *document;
    json_t *shared;
};

/* Some benchmarks keep other things than tasks in raw_eval_results. */
bool hal_has_outcome(const struct hal_task *task);
bool hal_emit_task(struct hal_file *file, const struct hal_task *task);

/* HAL lets two different agents bear one name; this refuses the second that a walk meets. */
bool hal_name_is_unshared(struct hal_file *file);

/* The task of this id, which is made when it is first named. */
struct hal_task *hal_task_named(struct hal_file *file, const char *id, uint64_t line);

/* For benchmarks whose raw_eval_results has no entry for each task. Takes a part of it, and says
 * whether it was such a part. */
bool hal_take_other_layout(struct hal_file *file, const struct record *record);
void hal_match_listed_scores(struct hal_file *file, const json_t *results);
extern const char *const hal_other_layout_lines[];

struct headline hal_headline(const json_t *results);

/* The fields that all runs of a file share: agent, benchmark, id, trial, condition and variant. */
json_t *hal_shared_fields(const json_t *config);

/* The variant of one numbered rewording. The caller frees it. */
char *hal_prompt_variant(const json_t *config, json_int_t number);

/* Notes what an entry of raw_eval_results states, in place of any earlier one. */
void hal_note_facts(struct hal_file *file, struct hal_task *task, const json_t *result);
void hal_forget_facts(struct hal_task *task);
json_t *hal_score(const json_t *result);
extern const char *const hal_result_lines[];

/* Keeps a task's conversation from an entry of raw_eval_results or raw_logging_results. */
void hal_note_transcript(struct hal_file *file, struct hal_task *task, const json_t *entry);
void hal_shape_transcript(struct reading *reading, struct shape *shape);
void hal_put_transcript(json_t *run, const struct hal_task *task);
#endif
