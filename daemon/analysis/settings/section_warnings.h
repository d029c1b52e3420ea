/* Finds [benchmark NAME] sections that seem to miss what they were meant for. */
#ifndef ANALYSIS_SETTINGS_SECTION_WARNINGS_H
#define ANALYSIS_SETTINGS_SECTION_WARNINGS_H
#include "daemon/store/db.h"

/* A sentence for each section that matches no stored benchmark, and for each version, NAME@2, that
 * has no section while NAME has one. An empty store gives none. NULL on failure; the caller unrefs
 * the array. */
GPtrArray *section_warnings(PGconn *db, const json_t *config, struct error *err);
#endif
