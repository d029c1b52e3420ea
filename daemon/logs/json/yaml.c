#include "daemon/logs/json/yaml.h"

#include <glib.h>
#include <string.h>
#include <yaml.h>

enum { MOST_LEVELS = 64, MOST_VALUES = 100000 };

/* Events are read one by one, since loading a whole document has no limit on its depth. */
struct yaml_reading {
    yaml_parser_t parser;
    json_t *anchors; /* a name to [value, how many values that holds] */
    json_int_t values;
    struct error *err;
};

static json_t *read_value(struct yaml_reading *reading, int level);

static json_t *scalar_of(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    bool is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (!*text || g_str_equal(text, "null") || g_str_equal(text, "~"));
    return (is_null ? NULL : json_string(text)) ?: json_null();
}

static json_t *read_collection(struct yaml_reading *reading, bool is_mapping, int level)
{
    json_t *collection = is_mapping ? json_object() : json_array(), *item;

    while (!reading->err->kind && (item = read_value(reading, level + 1))) {
        if (is_mapping)
            json_object_set_new(collection, json_string_value(item),
                                read_value(reading, level + 1));
        else
            json_array_append(collection, item);
        json_decref(item);
    }
    return collection;
}

/* An anchor that is used counts for all that it holds. */
static json_t *alias_of(struct yaml_reading *reading, const yaml_char_t *name)
{
    const json_t *anchor = json_object_get(reading->anchors, (const char *)name);

    reading->values += json_integer_value(json_array_get(anchor, 1));
    return json_incref(json_array_get(anchor, 0)) ?: json_null();
}

static json_t *value_of(struct yaml_reading *reading, const yaml_event_t *event, int level,
                        const yaml_char_t **anchor)
{
    switch (event->type) {
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_START_EVENT:
        return read_value(reading, level);
    case YAML_ALIAS_EVENT:
        return alias_of(reading, event->data.alias.anchor);
    case YAML_SCALAR_EVENT:
        *anchor = event->data.scalar.anchor;
        return scalar_of(event);
    case YAML_SEQUENCE_START_EVENT:
        *anchor = event->data.sequence_start.anchor;
        return read_collection(reading, false, level);
    case YAML_MAPPING_START_EVENT:
        *anchor = event->data.mapping_start.anchor;
        return read_collection(reading, true, level);
    default:
        return NULL;
    }
}

/* NULL at the end of a collection, or after a fault. */
static json_t *read_value(struct yaml_reading *reading, int level)
{
    json_int_t before = reading->values++;
    const yaml_char_t *anchor = NULL;
    yaml_event_t event;

    if (level > MOST_LEVELS || before > MOST_VALUES)
        error_set(reading->err, ERR_LIMIT, "over %d levels or %d values", MOST_LEVELS, MOST_VALUES);
    else if (!yaml_parser_parse(&reading->parser, &event))
        error_set(reading->err, ERR_INPUT, "invalid YAML at line %zu: %s",
                  reading->parser.problem_mark.line + 1, reading->parser.problem);
    if (reading->err->kind)
        return NULL;
    json_t *value = value_of(reading, &event, level, &anchor);
    if (anchor)
        json_object_set_new(reading->anchors, (const char *)anchor,
                            json_pack("[O, I]", value, reading->values - before));
    yaml_event_delete(&event);
    return value;
}

json_t *json_from_yaml(const char *text, struct error *err)
{
    json_auto_t *anchors = json_object();
    struct yaml_reading reading = {.anchors = anchors, .err = err};

    err->kind = ERR_NONE;
    yaml_parser_initialize(&reading.parser);
    yaml_parser_set_input_string(&reading.parser, (const unsigned char *)text, strlen(text));
    json_auto_t *value = read_value(&reading, 0);
    yaml_parser_delete(&reading.parser);
    return err->kind ? NULL : json_incref(value) ?: json_null();
}
