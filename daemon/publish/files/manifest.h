/* The record of which files in a site's directory are relix's own:
 * {"read_at", "files": {PATH: MARK}, "parts": {NAME: {version, paths: [PATH]}},
 *  "by_daemon", "daemon_settings": {title, description, url}}.
 * A MARK is a file's size and digest, so a file that someone else has changed is theirs. */
#ifndef PUBLISH_FILES_MANIFEST_H
#define PUBLISH_FILES_MANIFEST_H
#include "daemon/base/error.h"
#include "daemon/base/json.h"

/* Within the site's directory. */
#define MANIFEST_FOLDER ".relix"

/* The [site] section, apart from its directory. What is not set is NULL. */
struct site_settings {
    const char *title, *description, *url;
    bool of_daemon;
};
/* Borrows from the object, which may be NULL. */
struct site_settings site_settings_read(const json_t *section);

/* The caller frees it with g_free. */
char *manifest_mark(const char *text, size_t size);

enum holding {
    HOLDS_NOTHING,
    HOLDS_WANTED, /* the very content that is to be written */
    HOLDS_OURS,
    HOLDS_FOREIGN,
};

/* What stands at a path of the site. `wanted` is a mark, or NULL. */
enum holding manifest_inspect(const json_t *manifest, const char *directory, const char *path,
                              const char *wanted);
/* A quicker look: whether the file is there, at the size recorded. */
bool manifest_file_stands(const json_t *manifest, const char *directory, const char *path);

/* A new reference; empty for a new site. It takes in the files of a switch that was cut short. */
json_t *manifest_load(const char *directory, struct error *err);

/* Whether a daemon published last, and none of its files has been deleted since. */
bool manifest_site_is_intact(const char *directory);

/* Records what a switch is about to write, and then that it has. */
bool manifest_propose(const json_t *manifest, const char *directory, struct error *err) MUST_CHECK;
bool manifest_confirm(const char *directory, struct error *err) MUST_CHECK;
#endif
