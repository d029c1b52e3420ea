#include "daemon/publish/files/manifest.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/base/digest.h"

#define CONFIRMED MANIFEST_FOLDER "/manifest.json"
#define PROPOSED MANIFEST_FOLDER "/proposed.json"

struct site_settings site_settings_read(const json_t *section)
{
    return (struct site_settings){json_text_at(section, "title"),
                                  json_text_at(section, "description"),
                                  json_text_at(section, "url")};
}

char *manifest_mark(const char *text, size_t size)
{
    g_autofree char *digest = digest_to_text(digest_of(text, size));
    return g_strdup_printf("%zu:%s", size, digest);
}

static const char *recorded_mark(const json_t *manifest, const char *path)
{
    return json_text_at(json_object_get(manifest, "files"), path);
}

static bool has_size(const char *mark, const struct stat *status)
{
    return mark && g_ascii_strtoll(mark, NULL, 10) == status->st_size;
}

enum holding manifest_inspect(const json_t *manifest, const char *directory, const char *path,
                              const char *wanted)
{
    g_autofree char *file = g_build_filename(directory, path, NULL);
    const char *recorded = recorded_mark(manifest, path);
    struct stat status;
    if (lstat(file, &status) != 0)
        return HOLDS_NOTHING;
    if (!S_ISREG(status.st_mode))
        return HOLDS_FOREIGN;
    if (recorded && status.st_size == 0) /* as a power cut leaves a file */
        return HOLDS_OURS;

    g_autofree char *text = NULL;
    size_t size;
    if (!(has_size(recorded, &status) || has_size(wanted, &status)) ||
        !g_file_get_contents(file, &text, &size, NULL))
        return HOLDS_FOREIGN;
    g_autofree char *found = manifest_mark(text, size);
    if (g_strcmp0(found, wanted) == 0)
        return HOLDS_WANTED;
    return g_strcmp0(found, recorded) == 0 ? HOLDS_OURS : HOLDS_FOREIGN;
}

bool manifest_file_stands(const json_t *manifest, const char *directory, const char *path)
{
    g_autofree char *file = g_build_filename(directory, path, NULL);
    struct stat status;
    return path && lstat(file, &status) == 0 && has_size(recorded_mark(manifest, path), &status);
}

/* A manifest may have come with a copy of the site, so it must not lead out of the directory. */
static void drop_outside_paths(json_t *files)
{
    const char *path;
    json_t *mark;
    void *next;
    json_object_foreach_safe (files, next, path, mark) {
        if (!g_ascii_isalnum(*path) || strstr(path, "/."))
            json_object_del(files, path);
    }
}

/* Empty when there is no such file. */
static json_t *load(const char *directory, const char *name, struct error *err)
{
    g_autofree char *file = g_build_filename(directory, name, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GError) problem = NULL;
    size_t size;
    if (!g_file_get_contents(file, &text, &size, &problem)) {
        if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT))
            return json_object();
        error_set(err, ERR_SYSTEM, "%s", problem->message);
        return NULL;
    }
    json_auto_t *manifest = json_loadb(text, size, 0, NULL);
    if (!json_is_object(json_object_get(manifest, "files"))) {
        error_set(err, ERR_SYSTEM, "%s is damaged; remove the site and publish it again", file);
        return NULL;
    }
    drop_outside_paths(json_object_get(manifest, "files"));
    return json_incref(manifest);
}

static bool save(const json_t *manifest, const char *directory, const char *name, struct error *err)
{
    g_autofree char *file = g_build_filename(directory, name, NULL);
    g_autofree char *text = json_to_text(manifest);
    g_autoptr(GError) problem = NULL;
    return g_file_set_contents_full(file, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                    &problem) ||
           error_set(err, ERR_SYSTEM, "%s", problem->message);
}

static void take_in(json_t *manifest, json_t *proposed, const char *directory)
{
    const char *path;
    json_t *mark;
    json_object_foreach (json_object_get(proposed, "files"), path, mark) {
        if (manifest_inspect(NULL, directory, path, json_string_value(mark)) == HOLDS_WANTED)
            json_object_set(json_object_at(manifest, "files"), path, mark);
    }
    json_object_at(manifest, "files");
    json_object_del(manifest, "parts");
}

json_t *manifest_load(const char *directory, struct error *err)
{
    json_auto_t *manifest = load(directory, CONFIRMED, err);
    json_auto_t *proposed = manifest ? load(directory, PROPOSED, err) : NULL;
    if (!proposed)
        return NULL;
    if (json_object_size(proposed) > 0) {
        take_in(manifest, proposed, directory);
        if (!save(manifest, directory, CONFIRMED, err))
            return NULL;
    }
    return json_incref(manifest);
}

bool manifest_site_is_intact(const char *directory)
{
    struct error unreadable;
    json_auto_t *manifest = load(directory, CONFIRMED, &unreadable);
    const char *path;
    json_t *mark;

    json_object_foreach (json_object_get(manifest, "files"), path, mark) {
        g_autofree char *file = g_build_filename(directory, path, NULL);
        if (access(file, F_OK) != 0)
            return false;
    }
    return json_true_at(manifest, "by_daemon");
}

bool manifest_propose(const json_t *manifest, const char *directory, struct error *err)
{
    return save(manifest, directory, PROPOSED, err);
}

bool manifest_confirm(const char *directory, struct error *err)
{
    g_autofree char *proposed = g_build_filename(directory, PROPOSED, NULL);
    g_autofree char *confirmed = g_build_filename(directory, CONFIRMED, NULL);
    return rename(proposed, confirmed) == 0 || error_errno(err, "cannot write %s", confirmed);
}
