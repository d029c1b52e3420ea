/* A progress bar on standard error, which shows only on a terminal. */
#ifndef CLI_PRINT_PROGRESS_BAR_H
#define CLI_PRINT_PROGRESS_BAR_H
#include <glib.h>
#include <stdbool.h>

struct progress_bar {
    bool shown;
    gint64 started, due;
};

struct progress_bar progress_bar_start(bool wanted);

/* "[####      ] 40/100 runs, 2 min left", at most five times a second. */
void progress_bar_draw(struct progress_bar *bar, size_t done, size_t total, const char *unit);

/* Call it before printing a message, and at the end. */
void progress_bar_erase(struct progress_bar *bar);
#endif
