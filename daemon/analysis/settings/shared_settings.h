/* The shared sections of the config file ([method], [benchmark NAME], [agent NAME]) on their way
 * into the database, where every process on the store finds them. */
#ifndef ANALYSIS_SETTINGS_SHARED_SETTINGS_H
#define ANALYSIS_SETTINGS_SHARED_SETTINGS_H
#include "daemon/store/db.h"

/* Checks what config_load() cannot: weights, task references, aliases that contradict. */
bool shared_settings_check(const json_t *config, struct error *err) MUST_CHECK;

/* For a command: makes the config's shared sections, if it has any, the database's, in place of all
 * that it held. That is refused while a daemon governs them and, unless `may_reveal`, where it
 * would publish a hidden benchmark. *refusal is then a notice for the caller to free, and the
 * sections belong in the command's scope. */
bool shared_settings_offer(PGconn *db, const json_t *config, bool may_reveal, char **refusal,
                           struct error *err) MUST_CHECK;

/* For a daemon, before each refresh: makes its config's shared sections the database's, and keeps
 * commands from replacing them for `term` microseconds or until it releases them. */
bool shared_settings_govern(PGconn *db, const json_t *config, bool just_loaded, int64_t term,
                            struct error *err) MUST_CHECK;
bool shared_settings_release(PGconn *db, const json_t *config, struct error *err) MUST_CHECK;
#endif
