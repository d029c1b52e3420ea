/* Where two aligned runs part, in words. No I/O. */
#ifndef ANALYSIS_SHOW_PARTING_H
#define ANALYSIS_SHOW_PARTING_H
#include "daemon/analysis/show/alignment.h"

/* Sets the alignment's `parting` and `summary` from its rows. */
void parting_find(struct alignment *alignment, struct arena *arena);
#endif
