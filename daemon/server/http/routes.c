#include "daemon/server/http/routes.h"

#include <string.h>

#include "daemon/server/http/files.h"
#include "daemon/server/http/upload_kinds.h"

struct route {
    const char *path; /* NULL matches any */
    /* One of the two. */
    const struct upload_kind *post;
    request_step *get;
};

static void tell_health(struct request *request, void *services)
{
    (void)services;
    request_answer(request, response_text(STATUS_OK, TEXT_TYPE, "ok\n"));
}

static void tell_readiness(struct request *request, void *services)
{
    const struct server_stats *stats = request->source->stats;
    const char *obstacle = stats->draining                       ? "shutting down\n"
                           : !server_stats_database_is_up(stats) ? "the database is out of reach\n"
                           : stats->cannot_store                 ? "runs cannot be stored\n"
                           : !stats->site_ready                  ? "the site is not published yet\n"
                                                                 : NULL;
    (void)services;
    request_answer(request, response_text(obstacle ? STATUS_UNAVAILABLE : STATUS_OK, TEXT_TYPE,
                                          obstacle ?: "ready\n"));
}

static void tell_metrics(struct request *request, void *services)
{
    g_autofree char *text = server_stats_to_text(request->source->stats);
    (void)services;
    request_answer(request,
                   response_text(STATUS_OK, "text/plain; version=0.0.4; charset=utf-8", text));
}

static void serve_site(struct request *request, void *services)
{
    files_serve(request, ((const struct services *)services)->site);
}

static const struct route route_table[] = {
    {"/v1/runs", .post = &upload_runs},
    {"/v1/annotations", .post = &upload_annotations},
    {"/v1/traces", .post = &upload_traces},
    {"/healthz", .get = tell_health},
    {"/readyz", .get = tell_readiness},
    {"/metrics", .get = tell_metrics},
    {NULL, .get = serve_site},
};

static void refuse_method(struct request *request, void *allowed)
{
    struct response response =
        response_error(STATUS_BAD_METHOD, "send runs with POST /v1/runs, and GET all else");
    request_answer(request, response_with(response, "Allow", allowed));
}

void routes_dispatch(struct request *request, void *context)
{
    struct services *services = context;
    const struct route *route = route_table;

    while (route->path && strcmp(route->path, request->path) != 0)
        route++;
    request->keeps_body = route->post && request->method == METHOD_POST;
    if (request->keeps_body)
        upload_start(request, route->post, &services->uploads);
    else if (route->get && request->method == METHOD_GET)
        request_await_body(request, route->get, services);
    else
        request_await_body(request, refuse_method, route->post ? "POST" : "GET, HEAD");
}
