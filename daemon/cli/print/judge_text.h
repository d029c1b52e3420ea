/* What a judge did, for people and as JSON. */
#ifndef CLI_PRINT_JUDGE_TEXT_H
#define CLI_PRINT_JUDGE_TEXT_H
#include "daemon/judge/judge.h"

void judge_print(const struct judge *judge, const struct judge_report *report, bool dry_run);

/* On standard error. */
void judge_print_notices(const struct judge *judge, const struct judge_report *report);

/* A new reference. */
json_t *judge_report_json(const struct judge *judge, const struct judge_report *report);
#endif
