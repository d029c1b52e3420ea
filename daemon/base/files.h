/* File-system operations that GLib lacks. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

/* Removes what it can of a tree, following no link. */
void files_remove_tree(const char *path);
#endif
