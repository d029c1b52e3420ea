/* Who ran a Harbor trial. */
#ifndef LOGS_FORMATS_HARBOR_AGENT_H
#define LOGS_FORMATS_HARBOR_AGENT_H
#include "daemon/logs/formats/harness.h"

/* Fills in a run record's agent. `former` is the trial that format 1 of the store took it from. */
void harbor_put_agent(json_t *agent, const json_t *trial, const json_t *former);
#endif
