#include "daemon/analysis/figures/builds.h"

const char *const build_kind_names[] = {"batch", "version", "day", NULL};
const char *const event_kind_names[] = {"new", "change", "critical", "figures", "retraction", NULL};
