/* The config file, checked against the settings table and held as JSON:
 * {"site": {"title": "..."}, "policy": {"LABEL": {"require": ["..."]}}}.
 * Keys with a default are always present. Once built, any thread may read it. */
#ifndef BASE_CONFIG_H
#define BASE_CONFIG_H
#include "daemon/base/error.h"
#include "daemon/base/json.h"

/* A new reference. A NULL path gives the defaults. Errors name the file and line. */
json_t *config_load(const char *path, struct error *err);

/* The absolute path of the file that it was loaded from, as UTF-8, or NULL. */
const char *config_file(const json_t *config);

/* Sets a key of an unlabelled section from text, as a command-line option does. */
bool config_set(json_t *config, const char *section, const char *key, const char *text,
                struct error *err) MUST_CHECK;

/* Borrowed; NULL when unset. */
const json_t *config_get(const json_t *config, const char *section, const char *key);

/* A new object of the sections that are kept in the database, or NULL when there is none. */
json_t *config_shared_sections(const json_t *config);
#endif
