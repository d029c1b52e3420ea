/* A harness's YAML configuration as JSON, through libyaml. Safe on any thread. */
#ifndef LOGS_JSON_YAML_H
#define LOGS_JSON_YAML_H
#include "daemon/base/error.h"
#include "daemon/base/json.h"

/* The first document, in which every scalar but null is text. NULL when it fails. */
json_t *json_from_yaml(const char *text, struct error *err);
#endif
