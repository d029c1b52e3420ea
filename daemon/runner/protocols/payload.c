#include "daemon/runner/protocols/payload.h"

#include <string.h>

#include "daemon/runner/protocols/exact_json.h"
#include "metrics/seed.h"

enum { USUAL_PARTS = 4 };

struct payload *payload_read(const char *text, size_t size, void (*find_parts)(struct payload *))
{
    json_auto_t *json = exact_json_read(text, size);
    if (!json_is_object(json))
        return NULL;

    struct payload *payload = g_new0(struct payload, 1);
    payload->json = json_incref(json);
    payload->parts = g_array_sized_new(FALSE, FALSE, sizeof(struct part), USUAL_PARTS);
    find_parts(payload);
    return payload;
}

void payload_free(struct payload *payload)
{
    if (!payload)
        return;
    json_decref(payload->json);
    g_array_unref(payload->parts);
    g_free(payload);
}

void payload_add(struct payload *payload, struct part part)
{
    g_array_append_val(payload->parts, part);
}

void payload_add_content(struct payload *payload, enum part_kind kind, json_t *holder,
                         const char *key)
{
    const json_t *value = json_object_get(holder, key);
    if (json_is_string(value) || json_is_array(value))
        payload_add(payload, (struct part){kind, holder, key});
}

enum part_kind part_kind_of(const json_t *message)
{
    if (json_says(message, "role", "user"))
        return PART_USER;
    return json_says(message, "role", "assistant") ? PART_ASSISTANT : PART_SYSTEM;
}

json_t *part_value(const struct part *part)
{
    return json_object_get(part->holder, part->key);
}

GPtrArray *part_strings(const struct part *part)
{
    GPtrArray *strings = g_ptr_array_new();
    json_t *value = part_value(part), *block;
    size_t i;

    if (json_is_string(value))
        g_ptr_array_add(strings, value);
    json_array_foreach (value, i, block) {
        if (json_text_at(block, "text"))
            g_ptr_array_add(strings, json_object_get(block, "text"));
    }
    return strings;
}

static const char *block_text(const json_t *block)
{
    static const char *const media[][2] = {
        {"image", "[image]"}, {"audio", "[audio]"}, {"file", "[file]"}, {"document", "[file]"}};
    const char *type = json_text_at(block, "type");

    for (size_t i = 0; type && i < G_N_ELEMENTS(media); i++) {
        if (strstr(type, media[i][0]))
            return media[i][1];
    }
    return json_text_at(block, "text") ?: json_text_at(block, "refusal");
}

char *part_text(const struct part *part)
{
    json_t *value = part_value(part), *block;
    size_t i;

    if (json_is_object(value))
        return exact_json_write(value);
    GString *text = g_string_new(json_string_value(value));
    json_array_foreach (value, i, block) {
        if (block_text(block))
            g_string_append_printf(text, "%s%s", text->len ? "\n" : "", block_text(block));
    }
    return g_string_free(text, FALSE);
}

void *part_digest(const struct part *part, const char *text, size_t salt, GHashTable *earlier)
{
    uint64_t digest =
        seed_with_text(seed_with_text(seed_with_number(salt, part->kind), part->id ?: ""), text);

    while (!g_hash_table_add(earlier, GSIZE_TO_POINTER(digest)))
        digest++;
    return GSIZE_TO_POINTER(digest);
}

void part_set_text(const struct part *part, const char *text)
{
    bool is_object = json_is_object(part_value(part));
    json_object_set_new(part->holder, part->key,
                        is_object ? exact_json_read(text, strlen(text)) : json_string(text));
}
