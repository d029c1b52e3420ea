#include "daemon/server/http/routes.h"

#include <string.h>

#include "daemon/server/http/files.h"

struct route {
    const char *path; /* NULL matches any */
    bool posts;       /* otherwise GET and HEAD */
    void (*handle)(struct request request, const struct services *services);
};

static void take_runs(struct request request, const struct services *services)
{
    struct upload *upload = upload_new(request, services->limits.expanded_bytes);
    if (upload)
        workers_submit(services->workers, upload);
}

static void tell_health(struct request request, const struct services *services)
{
    (void)services;
    reply_text(request, STATUS_OK, TEXT_TYPE, "ok\n");
}

static void tell_readiness(struct request request, const struct services *services)
{
    const struct server_stats *stats = request.stats;
    const char *obstacle = stats->draining                       ? "shutting down\n"
                           : !server_stats_database_is_up(stats) ? "the database is out of reach\n"
                           : !stats->site_ready                  ? "the site is not published yet\n"
                                                                 : NULL;
    (void)services;
    reply_text(request, obstacle ? STATUS_UNAVAILABLE : STATUS_OK, TEXT_TYPE,
               obstacle ? obstacle : "ready\n");
}

static void tell_metrics(struct request request, const struct services *services)
{
    g_autofree char *text = server_stats_to_text(request.stats);
    (void)services;
    reply_text(request, STATUS_OK, "text/plain; version=0.0.4; charset=utf-8", text);
}

static void serve_site(struct request request, const struct services *services)
{
    files_serve(request, services->site);
}

static const struct route route_table[] = {
    {"/v1/runs", true, take_runs},      {"/healthz", false, tell_health},
    {"/readyz", false, tell_readiness}, {"/metrics", false, tell_metrics},
    {NULL, false, serve_site},
};

void routes_dispatch(struct request request, const struct services *services)
{
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request.http));
    enum evhttp_cmd_type method = evhttp_request_get_command(request.http);
    const struct route *route = route_table;

    while (route->path && g_strcmp0(route->path, path) != 0)
        route++;
    if (method & (route->posts ? EVHTTP_REQ_POST : EVHTTP_REQ_GET | EVHTTP_REQ_HEAD)) {
        route->handle(request, services);
        return;
    }
    reply_header(request, "Allow", route->posts ? "POST" : "GET, HEAD");
    reply_error(request, STATUS_BAD_METHOD, "send runs with POST /v1/runs, and GET all else");
}
