/* Ratings in their public JSON form. */
#ifndef PUBLISH_DATA_DESCRIBE_PREFERENCES_H
#define PUBLISH_DATA_DESCRIBE_PREFERENCES_H
#include "daemon/base/json.h"
#include "metrics/preference/preferences.h"

/* A new document {schema_version, benchmarks, agents}, with no benchmark yet. */
json_t *document_of_preferences(void);
void document_add_preferences(json_t *document, const char *benchmark,
                              const struct preferences *preferences);
#endif
