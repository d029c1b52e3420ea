/* What `relix exposure` prints for people. */
#ifndef CLI_PRINT_EXPOSURE_TEXT_H
#define CLI_PRINT_EXPOSURE_TEXT_H
#include "daemon/analysis/figures/exposure.h"

void exposure_print(const struct exposure *exposure);
#endif
