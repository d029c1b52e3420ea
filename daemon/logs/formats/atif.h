/* ATIF, the Agent Trajectory Interchange Format that Harbor and NeMo Evaluator write. */
#ifndef LOGS_FORMATS_ATIF_H
#define LOGS_FORMATS_ATIF_H
#include "daemon/logs/formats/harness.h"

/* Shape lines for what is used of a trajectory. */
extern const char *const atif_lines[];

bool atif_recognises(const json_t *record);

/* Appends a trajectory's tool calls to the run's actions. Agents that record none get no list. */
void atif_add_actions(json_t *run, const json_t *trajectory);
#endif
