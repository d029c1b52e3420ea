#include "daemon/publish/pages/pages.h"

#include <string.h>

#include "daemon/base/digest.h"

static const char *updated_at(const struct event *event)
{
    return event->withdrawn_at ?: event->created_at;
}

/* Feed readers know a new agent's entry by an id that is made from the site's name. */
static json_t *entry_of(const struct event *event, const char *site)
{
    json_auto_t *identity = json_pack("[sss]", site, event->benchmark, event->agent);
    g_autofree char *id =
        event->kind == EVENT_NEW ? digest_json_uuid(identity) : g_strdup(event->id);

    return json_pack("{ss ss ss ss ss ss ss}", "id", id, "kind", event_kind_names[event->kind],
                     "title", event->title, "summary", event->summary, "updated", updated_at(event),
                     "benchmark", event->benchmark, "agent", event->agent);
}

bool pages_write_feed(const struct renderer *renderer, struct events events, struct error *err)
{
    const char *site = renderer->url ?: renderer->title, *updated = NULL;
    json_auto_t *identity = json_string(site);
    g_autofree char *id = digest_json_uuid(identity);
    json_t *entries = json_array();
    for (const struct event *event = events.items; event < events.items + events.count; event++) {
        json_array_append_new(entries, entry_of(event, site));
        if (!updated || strcmp(updated_at(event), updated) > 0)
            updated = updated_at(event);
    }
    json_t *view = json_pack("{ss ss? so}", "id", id, "updated",
                             updated ?: renderer->index->generated_at, "entries", entries);
    return render_page(renderer, "feed.xml", view, err, "feed.xml");
}
