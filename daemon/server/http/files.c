#include "daemon/server/http/files.h"

#include <errno.h>
#include <event2/event.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RETRY_MICROSECONDS = 2000, MOST_RETRIES = 500 };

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

struct visit {
    struct request request;
    char *site;
    int retries;
};

static const char *content_type(const char *path)
{
    size_t i = 0;
    while (!g_str_has_suffix(path, content_types[i].ending))
        i++;
    return content_types[i].type;
}

static const char *url_path(struct request request)
{
    return evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request.http));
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
static void redirect_to_directory(struct request request)
{
    g_autofree char *location = g_strconcat(".", strrchr(url_path(request), '/'), "/", NULL);
    reply_header(request, "Location", location);
    reply_text(request, STATUS_MOVED, TEXT_TYPE, "moved\n");
}

/* Takes fd. A publish replaces files and never rewrites one, so the inode tells versions apart. */
static void send_file(struct request request, int fd, const struct stat *status, const char *path)
{
    struct evbuffer *body = evhttp_request_get_output_buffer(request.http);
    const char *known = request_header(request, "If-None-Match");
    g_autofree char *tag = g_strdup_printf(
        "\"%jx-%jx-%jx.%lx\"", (uintmax_t)status->st_ino, (uintmax_t)status->st_size,
        (uintmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
    bool unchanged = known && (strstr(known, tag) || strcmp(known, "*") == 0);

    evbuffer_set_flags(body, EVBUFFER_FLAG_DRAINS_TO_FD);
    if (unchanged || status->st_size == 0) {
        close(fd);
    } else if (evbuffer_add_file(body, fd, 0, status->st_size) != 0) {
        reply_text(request, STATUS_UNAVAILABLE, TEXT_TYPE, "out of memory\n");
        return;
    }
    reply_header(request, "ETag", tag);
    reply_header(request, "Cache-Control", "no-cache");
    reply_header(request, "Content-Security-Policy", POLICY);
    reply_header(request, "Referrer-Policy", "no-referrer");
    if (unchanged)
        reply_send(request, STATUS_NOT_MODIFIED, NULL);
    else
        reply_send(request, STATUS_OK, content_type(path));
}

static void answer(struct request request, const char *site)
{
    g_autofree char *path = resolve(site, url_path(request));
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    bool out_of_descriptors = path && fd < 0 && (errno == EMFILE || errno == ENFILE);
    struct stat status = {0};

    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        send_file(request, fd, &status, path);
        return;
    }
    if (fd >= 0)
        close(fd);
    if (S_ISDIR(status.st_mode) && !g_str_has_suffix(url_path(request), "/"))
        redirect_to_directory(request);
    else if (out_of_descriptors)
        reply_text(request, STATUS_UNAVAILABLE, TEXT_TYPE, "too many open files\n");
    else if (!request.stats->site_ready)
        reply_text(request, STATUS_UNAVAILABLE, TEXT_TYPE, "the site is not published yet\n");
    else
        reply_text(request, STATUS_NOT_FOUND, TEXT_TYPE, "not found\n");
}

/* A publish holds this lock while it moves its files in; see daemon/publish. */
static void try_visit(int unused, short what, void *context)
{
    struct visit *visit = context;
    struct evhttp_connection *connection = evhttp_request_get_connection(visit->request.http);
    g_autofree char *lock_path = g_build_filename(visit->site, ".relix", "switch", NULL);
    int lock = open(lock_path, O_RDONLY | O_CLOEXEC);
    bool wait = connection && lock >= 0 && flock(lock, LOCK_SH | LOCK_NB) != 0 &&
                errno == EWOULDBLOCK && visit->retries++ < MOST_RETRIES;
    (void)unused, (void)what;

    if (!wait || event_base_once(evhttp_connection_get_base(connection), -1, EV_TIMEOUT, try_visit,
                                 visit, &(struct timeval){0, RETRY_MICROSECONDS}) != 0) {
        answer(visit->request, visit->site);
        g_free(visit->site);
        g_free(visit);
    }
    if (lock >= 0)
        close(lock);
}

void files_serve(struct request request, const char *site)
{
    struct visit *visit = g_new(struct visit, 1);
    *visit = (struct visit){request, g_strdup(site)};
    try_visit(-1, 0, visit);
}
