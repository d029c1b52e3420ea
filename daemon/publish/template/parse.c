#include "daemon/publish/template/node.h"

#include <string.h>

static const char *const block_names[] = {
    [NODE_IF] = "if", [NODE_UNLESS] = "unless", [NODE_WITH] = "with", [NODE_EACH] = "each"};

struct parser {
    const struct asset *files;
    const char *start, *at;
    char *closer; /* the {{else}} or {{/...}} that ended the last list; NULL at the file's end */
};

static void node_free(void *pointer)
{
    struct node *node = pointer;
    g_free(node->text);
    g_strfreev(node->lookup.keys);
    g_clear_pointer(&node->body, g_ptr_array_unref);
    g_clear_pointer(&node->otherwise, g_ptr_array_unref);
    g_free(node);
}

static GPtrArray *nodes_new(void)
{
    return g_ptr_array_new_with_free_func(node_free);
}

static struct node *node_add(GPtrArray *nodes, enum node_kind kind)
{
    struct node *node = g_new0(struct node, 1);
    node->kind = kind;
    g_ptr_array_add(nodes, node);
    return node;
}

static struct lookup parse_lookup(const char *text)
{
    struct lookup lookup = {.from_first = *text == '$'};
    for (text += lookup.from_first; g_str_has_prefix(text, "../"); text += strlen("../"))
        lookup.levels_up++;
    lookup.keys = g_strsplit(g_str_equal(text, "this") ? "" : text, ".", -1);
    return lookup;
}

static bool parse_value(const char *tag, GPtrArray *nodes, struct error *err)
{
    g_auto(GStrv) words = g_strsplit(*tag ? tag : "this", "|", 2);
    struct node *node = node_add(nodes, NODE_VALUE);
    node->lookup = parse_lookup(words[0]);
    node->format = format_find(words[1] ? words[1] : "text");
    return node->format || error_set(err, ERR_INPUT, "no format is called '%s'", words[1]);
}

static bool parse_part(struct parser *parser, const char *tag, GPtrArray *nodes, struct error *err)
{
    g_auto(GStrv) words = g_strsplit(tag, " ", 2);
    struct node *node = node_add(nodes, NODE_PART);
    node->text = g_strdup_printf("web/parts/%s.html", words[0] + 1);
    node->lookup = parse_lookup(words[1] ? words[1] : "this");
    for (const struct asset *file = parser->files; file->path; file++) {
        if (g_str_equal(file->path, node->text))
            return true;
    }
    return error_set(err, ERR_INPUT, "%s is missing", node->text);
}

static bool parse_nodes(struct parser *parser, GPtrArray *nodes, struct error *err);

static bool parse_block(struct parser *parser, const char *tag, GPtrArray *nodes, struct error *err)
{
    g_auto(GStrv) words = g_strsplit(tag, " ", 2);
    const char *name = words[0] + 1;
    enum node_kind kind = NODE_IF;
    while (kind <= NODE_EACH && !g_str_equal(block_names[kind], name))
        kind++;
    if (kind > NODE_EACH || !words[1])
        return error_set(err, ERR_INPUT, "{{%s}} is no block", tag);

    struct node *node = node_add(nodes, kind);
    node->lookup = parse_lookup(words[1]);
    node->body = nodes_new();
    node->otherwise = nodes_new();
    if (!parse_nodes(parser, node->body, err))
        return false;
    if (g_strcmp0(parser->closer, "else") == 0 && !parse_nodes(parser, node->otherwise, err))
        return false;
    if (!parser->closer || *parser->closer != '/' || !g_str_equal(parser->closer + 1, name))
        return error_set(err, ERR_INPUT, "{{%s}} is not closed", tag);
    g_clear_pointer(&parser->closer, g_free);
    return true;
}

static void parse_text(struct parser *parser, GPtrArray *nodes)
{
    const char *end = strstr(parser->at, "{{");
    struct node *node = node_add(nodes, NODE_TEXT);
    node->size = end ? (size_t)(end - parser->at) : strlen(parser->at);
    node->text = g_strndup(parser->at, node->size);
    parser->at += node->size;
}

static bool ends_list(const char *tag)
{
    return *tag == '/' || g_str_equal(tag, "else");
}

/* The text between the braces, or NULL when they are not closed. */
static char *take_tag(struct parser *parser)
{
    const char *end = strstr(parser->at, "}}");
    if (!end)
        return NULL;
    bool starts_line = parser->at == parser->start || parser->at[-1] == '\n';
    char *tag = g_strndup(parser->at + 2, end - parser->at - 2);
    parser->at = end + 2;
    if (starts_line && *parser->at == '\n' && (*tag == '#' || *tag == '!' || ends_list(tag)))
        parser->at++;
    return tag;
}

static bool parse_nodes(struct parser *parser, GPtrArray *nodes, struct error *err)
{
    g_clear_pointer(&parser->closer, g_free);
    bool ok = true;
    while (ok && *parser->at && !parser->closer) {
        if (!g_str_has_prefix(parser->at, "{{")) {
            parse_text(parser, nodes);
            continue;
        }
        g_autofree char *tag = take_tag(parser);
        if (!tag)
            ok = error_set(err, ERR_INPUT, "{{ is not closed");
        else if (ends_list(tag))
            parser->closer = g_steal_pointer(&tag);
        else if (*tag == '#')
            ok = parse_block(parser, tag, nodes, err);
        else if (*tag == '>')
            ok = parse_part(parser, tag, nodes, err);
        else if (*tag != '!')
            ok = parse_value(tag, nodes, err);
    }
    return ok;
}

/* Also without the last line's end, so that a part can stand inside a sentence. */
static char *without_indentation(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchug(*line);
    return g_strchomp(g_strjoinv("\n", lines));
}

static bool parse_file(const struct asset *files, const struct asset *file, GPtrArray *nodes,
                       struct error *err)
{
    g_autofree char *text = without_indentation(file->text);
    struct parser parser = {.files = files, .start = text, .at = text};
    bool ok = parse_nodes(&parser, nodes, err);
    if (ok && parser.closer)
        ok = error_set(err, ERR_INPUT, "{{%s}} is outside any block", parser.closer);
    g_free(parser.closer);
    if (ok)
        return true;

    size_t line = 1;
    for (const char *p = text; p < parser.at; p++)
        line += *p == '\n';
    return error_wrap(err, "%s:%zu", file->path, line);
}

struct templates *templates_new(const struct asset *files, struct error *err)
{
    struct templates *templates = g_new(struct templates, 1);
    templates->by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (const struct asset *file = files; file->path; file++) {
        if (!g_str_has_prefix(file->path, "web/pages/") &&
            !g_str_has_prefix(file->path, "web/parts/"))
            continue;
        GPtrArray *nodes = nodes_new();
        g_hash_table_insert(templates->by_path, g_strdup(file->path), nodes);
        if (!parse_file(files, file, nodes, err)) {
            templates_free(templates);
            return NULL;
        }
    }
    return templates;
}

void templates_free(struct templates *templates)
{
    if (!templates)
        return;
    g_hash_table_unref(templates->by_path);
    g_free(templates);
}
