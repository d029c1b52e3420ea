/* What `relix preferences` prints for people. */
#ifndef CLI_PRINT_PREFERENCES_TEXT_H
#define CLI_PRINT_PREFERENCES_TEXT_H
#include "metrics/preference/preferences.h"

void preferences_print(const char *benchmark, const struct preferences *preferences);
#endif
