/* The shared sections of the config file ([method], [benchmark NAME], [agent NAME]) on their way
 * into the database, where every process on the store finds them. */
#ifndef ANALYSIS_SETTINGS_SHARED_SETTINGS_H
#define ANALYSIS_SETTINGS_SHARED_SETTINGS_H
#include "daemon/store/db.h"

/* Checks what config_load() cannot: weights, task references, aliases that contradict. */
bool shared_settings_check(const json_t *config, struct error *err) MUST_CHECK;

/* If the config has any shared section, checks them and makes them the database's, in place of all
 * that it held. The next refresh recomputes what they affect. */
bool shared_settings_store(PGconn *db, const json_t *config, struct error *err) MUST_CHECK;
#endif
