#include "daemon/server/alerts/alerts.h"

#include <curl/curl.h>

#include "daemon/analysis/builds/events.h"
#include "daemon/publish/data/describe_builds.h"
#include "daemon/server/alerts/deliveries.h"
#include "daemon/server/alerts/webhook.h"
#include "daemon/server/log.h"
#include "daemon/server/shell_command.h"

struct sender {
    struct background *background;
    struct store *store;
    struct server_stats *stats;
    struct server_config *config;
    bool receivers_added;
    PGconn *db;
    char *trouble;
};

/* Slack reads <...> as a link or a mention, and needs just these three escaped. */
static char *slack_text(const struct event *event)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s\n%s", event->title, event->summary);
    g_string_replace(text, "&", "&amp;", 0);
    g_string_replace(text, "<", "&lt;", 0);
    g_string_replace(text, ">", "&gt;", 0);
    return g_string_free(text, FALSE);
}

static char *body_of(const struct event *event)
{
    g_autofree char *text = slack_text(event);
    json_auto_t *body = describe_event(event);

    json_object_update_new(body, json_pack("{ss, sb}", "text", text, "mrkdwn", false));
    return json_to_text(body);
}

static bool send_event(const struct receiver *receiver, const struct event *event,
                       struct error *err)
{
    g_autofree char *body = body_of(event);
    if (receiver->webhook)
        return webhook_send(&(struct webhook_post){receiver->webhook, receiver->secret, event->id,
                                                   body, receiver->timeout},
                            err);

    g_autofree char *line = g_strconcat(body, "\n", NULL);
    const char *variables[] = {
        "RELIX_EVENT_ID", event->id, "RELIX_EVENT_TITLE", event->title, "RELIX_EVENT_SUMMARY",
        event->summary,   NULL};
    return shell_command_run(
        &(struct shell_command){receiver->command, variables, receiver->timeout, "timeout", line},
        err);
}

static bool attempt(const struct sender *sender, const struct receiver *receiver, int64_t number,
                    bool *delivered, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    const struct event *event = event_load(sender->db, number, arena, err);
    struct error failure;

    if (!event)
        return false;
    *delivered = send_event(receiver, event, &failure);
    LOG(*delivered ? LOG_INFO : LOG_ERROR, *delivered ? "alert" : "alert_failed", "{ss, ss, ss}",
        "receiver", receiver->name, "id", event->id, "message",
        *delivered ? event->title : failure.message);
    *(*delivered ? &sender->stats->alerts_delivered : &sender->stats->alert_failures) += 1;
    return deliveries_record(sender->db, receiver, number, *delivered ? NULL : failure.message,
                             err);
}

/* Stops at the first failure, so that a receiver that is down costs the others one time-out. A
 * crash between a delivery and its commit sends the event again. */
static bool serve_receiver(const struct sender *sender, const struct receiver *receiver,
                           int64_t *waiting, struct error *err)
{
    struct owed_events owed = {0};
    PGconn *db = sender->db;
    bool delivered;

    do {
        delivered = false;
        bool done = db_begin(db, err) && deliveries_claim(db, receiver, &owed, err) &&
                    (!owed.next || attempt(sender, receiver, owed.next, &delivered, err));
        if (!db_end(db, done, err))
            return false;
    } while (delivered && !background_is_stopping(sender->background));
    *waiting += owed.count - delivered;
    return true;
}

static bool serve_receivers(struct sender *sender, struct error *err)
{
    const GPtrArray *receivers = sender->config->receivers;
    int64_t waiting = 0;

    if (receivers->len > 0 && !store_reconnect(sender->store, &sender->db, err))
        return false;
    for (size_t i = 0; !sender->receivers_added && i < receivers->len; i++) {
        if (!deliveries_add_receiver(sender->db, receivers->pdata[i],
                                     g_get_monotonic_time() - sender->config->loaded_at, err))
            return false;
    }
    sender->receivers_added = true;
    for (size_t i = 0; i < receivers->len && !background_is_stopping(sender->background); i++) {
        if (!serve_receiver(sender, receivers->pdata[i], &waiting, err))
            return false;
    }
    sender->stats->alerts_waiting = waiting;
    return true;
}

void alerts_deliver(struct background *background, struct store *store, struct server_stats *stats)
{
    struct sender sender = {background, store, stats};
    struct error err;

    curl_global_init(CURL_GLOBAL_DEFAULT);
    do {
        if (background_take_config(background, &sender.config))
            sender.receivers_added = false;
        if (server_stats_database_is_up(stats))
            log_trouble(&sender.trouble, "alert_failed",
                        serve_receivers(&sender, &err) ? NULL : err.message);
    } while (background_wait(
        background, g_get_monotonic_time() + MIN(sender.config->interval, G_TIME_SPAN_SECOND), -1));
    curl_global_cleanup();
    PQfinish(sender.db);
    server_config_unref(sender.config);
    g_free(sender.trouble);
}
