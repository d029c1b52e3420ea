/* The page for an address that the site does not have. */
#ifndef PUBLISH_PAGES_MISSING_H
#define PUBLISH_PAGES_MISSING_H

/* The path is from the site's root. The caller frees the page. */
char *missing_page(const char *path);
#endif
