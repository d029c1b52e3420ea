/* Finds names that are probably one name typed in two ways, such as "Wren" and "wren". They may
 * also be two names, so they are pointed out and never merged. */
#ifndef LOGS_RECORD_LOOKALIKES_H
#define LOGS_RECORD_LOOKALIKES_H
#include <glib.h>

/* Starts as zeros. */
struct lookalikes {
    char *first;
    GHashTable *names;
    GHashTable *by_plain_form;
};

/* An earlier name that a new one looks like, or NULL. It lasts until lookalikes_clear. */
const char *lookalikes_add(struct lookalikes *seen, const char *name);
void lookalikes_clear(struct lookalikes *seen);
#endif
