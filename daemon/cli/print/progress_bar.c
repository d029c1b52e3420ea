#include "daemon/cli/print/progress_bar.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 30, REDRAW_MICROSECONDS = 200 * 1000 };

struct progress_bar progress_bar_start(bool wanted)
{
    return (struct progress_bar){wanted && isatty(STDERR_FILENO), g_get_monotonic_time()};
}

static void append_time_left(GString *line, double seconds)
{
    if (seconds < 100)
        g_string_append_printf(line, ", %.0f s left", ceil(seconds));
    else if (seconds < 100 * 60)
        g_string_append_printf(line, ", %.0f min left", seconds / 60);
    else
        g_string_append_printf(line, ", %.1f h left", seconds / 3600);
}

void progress_bar_draw(struct progress_bar *bar, size_t done, size_t total, const char *unit)
{
    gint64 now = g_get_monotonic_time();
    if (!bar->shown || now < bar->due || total == 0)
        return;

    g_autofree char *filled = g_strnfill(WIDTH * MIN(done, total) / total, '#');
    g_autoptr(GString) line = g_string_new(NULL);
    double seconds = (double)(now - bar->started) / G_USEC_PER_SEC;

    bar->due = now + REDRAW_MICROSECONDS;
    g_string_printf(line, "[%-*s] %zu/%zu %s", WIDTH, filled, done, total, unit);
    if (done > 0 && done < total)
        append_time_left(line, seconds * (double)(total - done) / (double)done);
    fprintf(stderr, "\r%s\033[K", line->str);
}

void progress_bar_erase(struct progress_bar *bar)
{
    if (bar->due)
        fputs("\r\033[K", stderr);
    bar->due = 0;
}
