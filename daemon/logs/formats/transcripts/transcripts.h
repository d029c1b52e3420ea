/* Each harness's conversation, as the run record's messages, grader_notes and tools. A list of
 * lines names the copies (see json/shape.h) that a function reads. Without --transcripts there are
 * no copies, and the functions add nothing. */
#ifndef LOGS_FORMATS_TRANSCRIPTS_TRANSCRIPTS_H
#define LOGS_FORMATS_TRANSCRIPTS_TRANSCRIPTS_H
#include "daemon/logs/formats/harness.h"

extern const char *const atif_transcript_lines[];
/* Appends to the messages that the run has. */
void atif_add_transcript(json_t *run, const json_t *trajectory);

extern const char *const eee_transcript_lines[];
void eee_put_transcript(json_t *run, const json_t *row);

extern const char *const evaluator_transcript_lines[];
/* Call it after atif_add_transcript: prompt and response stand in for a missing trajectory. */
void evaluator_put_transcript(json_t *run, const json_t *result);

extern const char *const gaia2_transcript_lines[], *const gaia2_cli_event_lines[];
/* Any of the three records may be NULL. */
void gaia2_put_transcript(json_t *run, const json_t *row, const json_t *full, const json_t *lite);
void gaia2_cli_put_transcript(json_t *run, const json_t *events);

extern const char *const gym_transcript_lines[];
void gym_put_transcript(json_t *run, const json_t *rollout);

extern const char *const healthbench_transcript_lines[];
void healthbench_put_transcript(json_t *run, const json_t *answer);

extern const char *const inspect_transcript_lines[];
/* scorer names the score that counts, and may be NULL. */
void inspect_put_transcript(json_t *run, const json_t *sample, const char *scorer);

extern const char *const tau_bench_transcript_lines[];
void tau_bench_put_transcript(json_t *run, const json_t *record);

extern const char *const tau2_transcript_lines[], *const tau2_header_transcript_lines[];
void tau2_put_transcript(json_t *run, const json_t *header, const json_t *simulation);
#endif
