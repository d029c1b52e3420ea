#include "daemon/base/config.h"

#include <glib.h>
#include <ini.h>
#include <string.h>

#include "daemon/base/settings.h"
#include "daemon/base/text.h"

enum { LONGEST_LINE = 4096 };

struct parser {
    FILE *file;
    int line;
    json_t *config;
    const struct section *section;
    json_t *values;    /* of the section being read */
    GHashTable *typed; /* the keys met so far, each with its section's address */
    struct error *err;
    bool failed;
};

static json_t *parse_boolean(const char *text, struct error *err)
{
    g_autofree char *word = g_ascii_strdown(text, -1);
    if (g_strv_contains((const char *[]){"yes", "true", "on", "1", NULL}, word))
        return json_true();
    if (g_strv_contains((const char *[]){"no", "false", "off", "0", NULL}, word))
        return json_false();
    error_set(err, ERR_USAGE, "expected yes or no, not '%s'", text);
    return NULL;
}

static json_t *parse_number(const struct setting *setting, const char *text, struct error *err)
{
    bool whole = setting->type == SETTING_INTEGER;
    double number = text_to_number(text);

    if (number >= setting->least && number <= setting->most && (!whole || number == floor(number)))
        return whole ? json_integer((json_int_t)number) : json_real(number);
    error_set(err, ERR_USAGE, "expected a %snumber from %.15g to %.15g, not '%s'",
              whole ? "whole " : "", setting->least, setting->most, text);
    return NULL;
}

static json_t *parse_value(const struct setting *setting, const char *text, struct error *err)
{
    if (setting->type == SETTING_BOOLEAN)
        return parse_boolean(text, err);
    if (setting->type == SETTING_INTEGER || setting->type == SETTING_NUMBER)
        return parse_number(setting, text, err);
    json_t *value = json_string(text);
    if (!value)
        error_set(err, ERR_USAGE, "expected UTF-8 text");
    return value;
}

static bool assign(json_t *values, const struct setting *setting, const char *text,
                   struct error *err)
{
    json_t *value = parse_value(setting, text, err);
    if (!value)
        return false;
    if (setting->type == SETTING_LIST)
        json_array_append_new(json_array_at(values, setting->key), value);
    else
        json_object_set_new(values, setting->key, value);
    return true;
}

static void fill_defaults(json_t *values, const char *section)
{
    struct error unused;
    for (const struct setting *s = setting_table; s->section; s++) {
        if (s->fallback && strcmp(s->section, section) == 0 && !json_object_get(values, s->key))
            assign(values, s, s->fallback, &unused);
    }
}

static bool unknown_section(const char *name, struct error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct section *s = section_table; s->name; s++)
        g_ptr_array_add(names, (char *)s->name);
    g_autofree char *hint = text_suggestion_among(name, names);
    return error_set(err, ERR_USAGE, "unknown section [%s]%s", name, hint);
}

static bool unknown_key(const char *section, const char *key, struct error *err)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (const struct setting *s = setting_table; s->section; s++) {
        if (strcmp(s->section, section) == 0)
            g_ptr_array_add(keys, (char *)s->key);
    }
    g_autofree char *hint = text_suggestion_among(key, keys);
    return error_set(err, ERR_USAGE, "[%s] has no setting '%s'%s", section, key, hint);
}

/* inih cuts section names at 49 bytes and never reports an empty section, so headings are read
 * here. A label runs to the last bracket: agents' names can hold brackets. */
static bool open_section(struct parser *parser, char *heading)
{
    char *close = strrchr(heading, ']');
    if (!close)
        return error_set(parser->err, ERR_USAGE, "a section heading must end with ']'");
    *close = '\0';
    g_auto(GStrv) words = g_strsplit_set(g_strstrip(heading), " \t", 2);
    g_autofree char *name = g_ascii_strdown(words[0] ? words[0] : "", -1);
    const char *label = words[0] && words[1] ? g_strstrip(words[1]) : NULL;

    parser->section = section_find(name);
    if (!parser->section)
        return unknown_section(name, parser->err);
    if (parser->section->labelled != (label != NULL))
        return error_set(parser->err, ERR_USAGE, "write this heading as [%s%s]", name,
                         label ? "" : " NAME");
    parser->values = json_object_at(parser->config, name);
    if (label)
        parser->values = json_object_at(parser->values, label);
    fill_defaults(parser->values, name);
    return true;
}

static bool check_line(struct parser *parser, char *line)
{
    if (!strchr(line, '\n') && !feof(parser->file))
        return error_set(parser->err, ERR_USAGE, "a line may have at most %d bytes", LONGEST_LINE);
    if (!g_utf8_validate(line, -1, NULL))
        return error_set(parser->err, ERR_USAGE, "the file must be saved as UTF-8");
    if (g_str_has_prefix(line, "\xef\xbb\xbf"))
        memset(line, ' ', 3);
    if (*g_strchug(line) != '[')
        return true;
    *line = '#';
    return open_section(parser, line + 1);
}

static char *next_line(char *line, int size, void *context)
{
    struct parser *parser = context;
    if (parser->failed || !fgets(line, size, parser->file))
        return NULL;
    parser->line++;
    parser->failed = !check_line(parser, line);
    return parser->failed ? NULL : line;
}

static bool take_setting(struct parser *parser, const char *typed_key, const char *text)
{
    if (!parser->section)
        return error_set(parser->err, ERR_USAGE, "'%s' stands before any [section]", typed_key);
    g_autofree char *key = g_strdelimit(g_ascii_strdown(typed_key, -1), "-", '_');
    const struct setting *setting = setting_find(parser->section->name, key);
    if (!setting)
        return unknown_key(parser->section->name, key, parser->err);
    /* To keep the last would drop a policy's check without a word. */
    g_autofree char *place = g_strdup_printf("%p %s", (void *)parser->values, key);
    if (!g_hash_table_add(parser->typed, g_steal_pointer(&place)) && setting->type != SETTING_LIST)
        return error_set(parser->err, ERR_USAGE, "%s is already set in this section", key);
    return assign(parser->values, setting, text, parser->err) || error_wrap(parser->err, "%s", key);
}

static int on_setting(void *context, const char *section, const char *key, const char *text)
{
    struct parser *parser = context;
    (void)section;
    parser->failed = !take_setting(parser, key, text);
    return 1;
}

static bool parse_file(const char *path, json_t *config, struct error *err)
{
    g_autoptr(GHashTable) typed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct parser parser = {
        .file = fopen(path, "re"), .config = config, .typed = typed, .err = err};
    if (!parser.file)
        return error_errno(err, "cannot read %s", path);

    ini_max_line = LONGEST_LINE + 3;
    int malformed = ini_parse_stream(next_line, &parser, on_setting, &parser);
    bool read = !ferror(parser.file) || error_errno(err, "cannot read %s", path);
    fclose(parser.file);
    if (malformed)
        return error_set(err, ERR_USAGE, "%s:%d: expected 'key = value'", path, malformed);
    return parser.failed ? error_wrap(err, "%s:%d", path, parser.line) : read;
}

json_t *config_load(const char *path, struct error *err)
{
    json_auto_t *config = json_object();
    for (const struct section *s = section_table; s->name; s++) {
        if (!s->labelled && !s->shared)
            fill_defaults(json_object_at(config, s->name), s->name);
    }
    if (!path)
        return json_incref(config);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *shown = g_utf8_make_valid(absolute, -1);
    json_object_set_new(config, "file", json_string(shown));
    return parse_file(path, config, err) ? json_incref(config) : NULL;
}

const char *config_file(const json_t *config)
{
    return json_text_at(config, "file");
}

bool config_set(json_t *config, const char *section, const char *key, const char *text,
                struct error *err)
{
    const struct setting *setting = setting_find(section, key);
    if (!setting)
        return unknown_key(section, key, err);
    return assign(json_object_at(config, section), setting, text, err);
}

const json_t *config_get(const json_t *config, const char *section, const char *key)
{
    return json_object_get(json_object_get(config, section), key);
}

json_t *config_shared_sections(const json_t *config)
{
    json_auto_t *shared = json_object();
    for (const struct section *s = section_table; s->name; s++) {
        if (s->shared && json_object_get(config, s->name))
            json_object_set(shared, s->name, json_object_get(config, s->name));
    }
    return json_object_size(shared) ? json_incref(shared) : NULL;
}
