/* The causes of failure on a card, and the audit's findings on a benchmark's and a task's page. */
#ifndef PUBLISH_VIEWS_DIAGNOSIS_H
#define PUBLISH_VIEWS_DIAGNOSIS_H
#include "daemon/analysis/figures/diagnosis.h"

/* {failing, rows, unknown, left_out}; NULL when no failing run shows a cause. The causes' texts may
 * be shown only where transcripts are published. */
json_t *causes_view(const struct failures *failures, bool with_text);

/* {tasks, paged, paged_count, left_out, kinds: [{title, advice, count, more, findings}]} */
json_t *audit_view(const struct diagnosis *diagnosis);
/* {items: [{title, advice, evidence}], setting} */
json_t *task_findings_view(const struct diagnosis *diagnosis, const char *task);
#endif
