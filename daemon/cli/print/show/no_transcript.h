/* How to get the transcript of a run that has none stored. */
#ifndef CLI_PRINT_SHOW_NO_TRANSCRIPT_H
#define CLI_PRINT_SHOW_NO_TRANSCRIPT_H
#include "daemon/analysis/show/shown_run.h"

/* `name` is what the text calls the run. */
void no_transcript_print(const struct shown_run *run, const char *name);
#endif
