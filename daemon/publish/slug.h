/* Names as they appear in URLs and file names; docs/site.md states the rule, which cannot change.
 * A slug depends on its name alone, and is safe on file systems that ignore letter case. */
#ifndef PUBLISH_SLUG_H
#define PUBLISH_SLUG_H

/* The caller frees both with g_free. */
char *slug_of(const char *name);
/* The same in either order. */
char *slug_of_pair(const char *a, const char *b);
#endif
