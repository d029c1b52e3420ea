/* Results as aggregate records of Every Eval Ever, schema 0.3.0. */
#ifndef PUBLISH_EXPORT_EEE_H
#define PUBLISH_EXPORT_EEE_H
#include "daemon/analysis/figures/index.h"

/* Who publishes the records. */
struct eee_source {
    const char *organization;
    const char *relationship; /* one of eee_relationships */
    const char *title, *url;  /* of the tracker; either may be NULL */
};

/* Ended by NULL. */
extern const char *const eee_relationships[];

/* A new record of one of the index's results. */
json_t *eee_record(const struct index *index, const struct result *result,
                   const struct eee_source *source);

/* data/COLLECTION/DEVELOPER/MODEL/UUID.json, the same for every export of a result. The caller
 * frees it. */
char *eee_path(const struct result *result);
#endif
