/* Applies the config's rules and model judges to the runs that lack their word. Each kind has a
 * thread, so that a slow endpoint holds no rule up. */
#ifndef SERVER_JUDGING_H
#define SERVER_JUDGING_H
#include "daemon/server/background.h"

background_body judge_by_rules, judge_by_models;
#endif
