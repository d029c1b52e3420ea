/* From a row of an arena's table, or one of FastChat's judgments, to a struct vote. */
#ifndef LOGS_RECORD_VOTE_RECORD_H
#define LOGS_RECORD_VOTE_RECORD_H
#include "daemon/logs/record/record_kind.h"
#include "metrics/preference/vote.h"

/* Its votes lack a benchmark where neither the record nor an option names one. */
extern const struct record_kind vote_kind;
#endif
