/* Causes and findings in their JSON forms, for the commands and the site. All return new
 * references. None has a run_key or a finding's reason, which are not published. */
#ifndef PUBLISH_DATA_DESCRIBE_DIAGNOSIS_H
#define PUBLISH_DATA_DESCRIBE_DIAGNOSIS_H
#include "daemon/analysis/figures/diagnosis.h"

json_t *describe_cause(const struct cause *cause);
json_t *describe_causes(struct causes causes);

json_t *describe_finding(const struct audit_finding *finding);
json_t *describe_findings(struct audit_findings findings);
#endif
