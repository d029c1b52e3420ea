/* The compiled form of a template, shared by its parser and its renderer. */
#ifndef PUBLISH_TEMPLATE_NODE_H
#define PUBLISH_TEMPLATE_NODE_H
#include "daemon/publish/template/format.h"
#include "daemon/publish/template/template.h"

enum node_kind { NODE_TEXT, NODE_VALUE, NODE_PART, NODE_IF, NODE_UNLESS, NODE_WITH, NODE_EACH };

struct lookup {
    bool from_first;
    unsigned levels_up;
    char **keys; /* ended by NULL */
};

struct node {
    enum node_kind kind;
    char *text; /* literal text, or the path of a part */
    size_t size;
    struct lookup lookup;
    formatter *format;
    GPtrArray *body, *otherwise; /* of a block's nodes */
};

struct templates {
    GHashTable *by_path; /* to a GPtrArray of nodes */
};
#endif
