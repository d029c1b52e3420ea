#include "daemon/publish/template/node.h"

#include "daemon/base/text.h"

struct frame {
    const json_t *value;
    const struct frame *before;
};

struct renderer {
    const struct templates *templates;
    const json_t *first;
    GString *out, *scratch;
};

static const json_t *look_up(const struct renderer *renderer, const struct frame *frame,
                             const struct lookup *lookup)
{
    for (unsigned up = 0; up < lookup->levels_up && frame; up++)
        frame = frame->before;
    const json_t *value = lookup->from_first ? renderer->first : frame ? frame->value : NULL;
    for (char **key = lookup->keys; *key; key++)
        value = json_object_get(value, *key);
    return value;
}

static bool counts_as_yes(const json_t *value)
{
    return json_is_true(value) || json_number_value(value) != 0 || json_string_length(value) > 0 ||
           json_array_size(value) > 0 || json_object_size(value) > 0;
}

static const char *entity_for(gunichar c)
{
    switch (c) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case 0xfffe: /* XML allows these two in no form */
    case 0xffff:
        return "\ufffd";
    default:
        return NULL;
    }
}

static bool is_plain(const char *text)
{
    while (g_ascii_isprint(*text) && !entity_for((guchar)*text))
        text++;
    return !*text;
}

/* Control characters would break XML, and direction overrides would reverse the figures nearby. */
static void append_escaped(GString *out, const char *text)
{
    if (is_plain(text)) {
        g_string_append(out, text);
        return;
    }
    g_autofree char *printable = text_printable(text);
    for (const char *p = printable; *p; p = g_utf8_next_char(p)) {
        const char *entity = entity_for(g_utf8_get_char(p));
        if (entity)
            g_string_append(out, entity);
        else
            g_string_append_len(out, p, g_utf8_next_char(p) - p);
    }
}

static void render_nodes(struct renderer *renderer, const GPtrArray *nodes,
                         const struct frame *frame);

static void render_block(struct renderer *renderer, const struct node *node,
                         const struct frame *frame, const json_t *value)
{
    if (counts_as_yes(value) == (node->kind == NODE_UNLESS)) {
        render_nodes(renderer, node->otherwise, frame);
    } else if (node->kind == NODE_EACH) {
        for (size_t i = 0; i < json_array_size(value); i++)
            render_nodes(renderer, node->body, &(struct frame){json_array_get(value, i), frame});
    } else if (node->kind == NODE_WITH) {
        render_nodes(renderer, node->body, &(struct frame){value, frame});
    } else {
        render_nodes(renderer, node->body, frame);
    }
}

static void render_node(struct renderer *renderer, const struct node *node,
                        const struct frame *frame)
{
    if (node->kind == NODE_TEXT) {
        g_string_append_len(renderer->out, node->text, (gssize)node->size);
        return;
    }
    const json_t *value = look_up(renderer, frame, &node->lookup);
    if (node->kind == NODE_PART) {
        render_nodes(renderer, g_hash_table_lookup(renderer->templates->by_path, node->text),
                     value == frame->value ? frame : &(struct frame){value, frame});
    } else if (node->kind != NODE_VALUE) {
        render_block(renderer, node, frame, value);
    } else if (value && !json_is_null(value)) {
        node->format(g_string_truncate(renderer->scratch, 0), value);
        append_escaped(renderer->out, renderer->scratch->str);
    }
}

static void render_nodes(struct renderer *renderer, const GPtrArray *nodes,
                         const struct frame *frame)
{
    for (size_t i = 0; i < nodes->len; i++)
        render_node(renderer, nodes->pdata[i], frame);
}

void templates_render(const struct templates *templates, const char *page, const json_t *data,
                      GString *out)
{
    g_autofree char *path = g_strconcat("web/pages/", page, NULL);
    const GPtrArray *nodes = g_hash_table_lookup(templates->by_path, path);
    g_assert(nodes);
    g_autoptr(GString) scratch = g_string_new(NULL);
    struct renderer renderer = {templates, data, out, scratch};
    render_nodes(&renderer, nodes, &(struct frame){data, NULL});
    g_string_append_c(out, '\n');
}
