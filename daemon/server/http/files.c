#include "daemon/server/http/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/publish/pages/missing.h"

enum { MOST_RETRIES = 500 };
static const struct timeval RETRY_PAUSE = {0, 2000};

static const char POLICY[] = "default-src 'none'; script-src 'self'; style-src 'self'; "
                             "img-src 'self' data:; base-uri 'none'; form-action 'none'; "
                             "frame-ancestors 'none'";

static const struct {
    const char *ending, *type;
} content_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".json", JSON_TYPE},
    {".csv", "text/csv; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {"/feed.xml", "application/atom+xml"},
    {".xml", "application/xml"},
    {".txt", TEXT_TYPE},
    {".png", "image/png"},
    {".ico", "image/vnd.microsoft.icon"},
    {"", "application/octet-stream"},
};

/* A request that waits for a publish. */
struct wait {
    char *site;
    struct event *retry;
    int retries;
};

static const char *content_type(const char *path)
{
    size_t i = 0;
    while (!g_str_has_suffix(path, content_types[i].ending))
        i++;
    return content_types[i].type;
}

/* The real path of what the URL names, or NULL if that is hidden or, links followed, outside. */
static char *resolve(const char *site, const char *url)
{
    g_autofree char *name = g_uri_unescape_string(url, "/");
    g_autofree char *root = realpath(site, NULL);
    if (!name || !root || *name != '/' || strstr(name, "/."))
        return NULL;

    g_autofree char *asked =
        g_strconcat(root, name, g_str_has_suffix(name, "/") ? "index.html" : "", NULL);
    g_autofree char *real = realpath(asked, NULL);
    bool inside = real && g_str_has_prefix(real, root) && real[strlen(root)] == '/';
    return inside ? g_steal_pointer(&real) : NULL;
}

/* Relative, so that it holds under a proxy's sub-path and can name no other host. */
static void redirect_to_directory(struct request *request)
{
    g_autofree char *location = g_strconcat(".", strrchr(request->path, '/'), "/", NULL);
    struct response moved = response_text(STATUS_MOVED, TEXT_TYPE, "moved\n");
    request_answer(request, response_with(moved, "Location", location));
}

/* Takes fd. A publish replaces files and never rewrites one, so the inode tells versions apart. */
static void send_file(struct request *request, int fd, const struct stat *status, const char *path)
{
    const char *known = request_header(request, "If-None-Match");
    g_autofree char *tag = g_strdup_printf(
        "\"%jx-%jx-%jx.%lx\"", (uintmax_t)status->st_ino, (uintmax_t)status->st_size,
        (uintmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
    bool unchanged = known && (strstr(known, tag) || strcmp(known, "*") == 0);
    struct response response =
        response_file(unchanged ? STATUS_NOT_MODIFIED : STATUS_OK,
                      unchanged ? NULL : content_type(path), fd, (size_t)status->st_size);

    response_with(response, "ETag", tag);
    response_with(response, "Cache-Control", "no-cache");
    response_with(response, "Content-Security-Policy", POLICY);
    response_with(response, "Referrer-Policy", "no-referrer");
    request_answer(request, response);
}

static void send_text(struct request *request, enum http_status status, const char *text)
{
    request_answer(request, response_text(status, TEXT_TYPE, text));
}

/* Its link home is relative, so that it holds under a proxy's sub-path. */
static void send_missing(struct request *request)
{
    g_autofree char *page = missing_page(request->path + (*request->path == '/'));
    struct response response = response_text(STATUS_NOT_FOUND, content_type(".html"), page);
    request_answer(request, response_with(response, "Content-Security-Policy", POLICY));
}

static void answer(struct request *request, const char *site)
{
    g_autofree char *path = resolve(site, request->path);
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    bool out_of_descriptors = path && fd < 0 && (errno == EMFILE || errno == ENFILE);
    struct stat status = {0};

    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        send_file(request, fd, &status, path);
        return;
    }
    if (fd >= 0)
        close(fd);
    if (S_ISDIR(status.st_mode) && !g_str_has_suffix(request->path, "/"))
        redirect_to_directory(request);
    else if (out_of_descriptors)
        send_text(request, STATUS_UNAVAILABLE, "too many open files\n");
    else if (!request->source->stats->site_ready)
        send_text(request, STATUS_UNAVAILABLE, "the site is not published yet\n");
    else
        send_missing(request);
}

/* A publish holds this lock while it moves its files in; see daemon/publish. */
static bool answer_unless_locked(struct request *request, const char *site)
{
    g_autofree char *lock_path = g_build_filename(site, ".relix", "switch", NULL);
    int lock = open(lock_path, O_RDONLY | O_CLOEXEC);
    bool locked = lock >= 0 && flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

    if (!locked)
        answer(request, site);
    if (lock >= 0)
        close(lock);
    return !locked;
}

static void on_retry(int fd, short what, void *context)
{
    struct request *request = context;
    struct wait *wait = request->state;
    (void)fd, (void)what;

    if (++wait->retries > MOST_RETRIES)
        answer(request, wait->site);
    else if (!answer_unless_locked(request, wait->site))
        event_add(wait->retry, &RETRY_PAUSE);
}

static void free_wait(void *state)
{
    struct wait *wait = state;
    event_free(wait->retry);
    g_free(wait->site);
    g_free(wait);
}

void files_serve(struct request *request, const char *site)
{
    if (answer_unless_locked(request, site))
        return;

    struct wait *wait = g_new(struct wait, 1);
    *wait = (struct wait){g_strdup(site), evtimer_new(request->source->base, on_retry, request)};
    request->state = wait;
    request->free_state = free_wait;
    event_add(wait->retry, &RETRY_PAUSE);
}
