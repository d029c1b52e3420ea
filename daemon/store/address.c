#include "daemon/store/address.h"

#include <string.h>

#include "embedded.h"

/* Compiling a query just in time takes longer than most queries of the views do. */
#define READING_OPTIONS                                                           \
    "-c default_transaction_read_only=on -c jit=off -c search_path=relix,public " \
    "-c client_connection_check_interval=250"

static bool is_usual_passfile(const PQconninfoOption *option)
{
    g_autofree char *usual = g_build_filename(g_get_home_dir(), ".pgpass", NULL);
    return strcmp(option->keyword, "passfile") == 0 && strcmp(option->val, usual) == 0;
}

static bool is_worth_passing_on(const PQconninfoOption *option)
{
    /* The tuning of db_connect(), and a service whose settings are here already. */
    static const char *const private[] = {"connect_timeout",
                                          "keepalives_idle",
                                          "keepalives_interval",
                                          "tcp_user_timeout",
                                          "fallback_application_name",
                                          "client_encoding",
                                          "service",
                                          NULL};
    bool secret = strcmp(option->dispchar, "*") == 0;

    if (secret || !option->val || !*option->val || g_strv_contains(private, option->keyword))
        return false;
    return strcmp(option->keyword, "port") == 0 ||
           (g_strcmp0(option->val, option->compiled) != 0 && !is_usual_passfile(option));
}

/* Paths and names need not be UTF-8, and are never written as JSON. */
static void set(json_t *address, const char *key, const char *value)
{
    json_object_set_new(address, key, json_string_nocheck(value));
}

bool address_is_replica(const PGconn *db)
{
    return g_strcmp0(PQparameterStatus(db, "in_hot_standby"), "on") == 0;
}

json_t *address_of(PGconn *db)
{
    PQconninfoOption *options = PQconninfo(db);
    json_t *address = json_object();

    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        if (is_worth_passing_on(option))
            set(address, option->keyword, option->val);
    }
    PQconninfoFree(options);
    /* Another client's libpq may look for the socket elsewhere. */
    if (!json_object_get(address, "host"))
        set(address, "host", PQhost(db));
    return address;
}

/* Of two settings of one name, the later wins. */
void address_add_options(json_t *address, const char *options)
{
    const char *earlier = json_text_at(address, "options");
    g_autofree char *all = earlier ? g_strjoin(" ", earlier, options, NULL) : g_strdup(options);
    set(address, "options", all);
}

json_t *address_for_reading(PGconn *db, bool private_cluster, bool with_transcripts, char **role,
                            struct error *err)
{
    json_auto_t *reader = db_json(
        db, sql_store_prepare_reader,
        DB_ARGS(private_cluster ? "true" : "false", with_transcripts ? "true" : "false"), err);
    if (!reader)
        return NULL;

    json_t *address = address_of(db);
    *role = g_strdup(json_string_value(reader));
    address_add_options(address, READING_OPTIONS);
    if (*role && private_cluster) {
        set(address, "user", *role);
    } else if (*role) {
        g_autofree char *become = g_strconcat("-c role=", *role, NULL);
        address_add_options(address, become);
    }
    return address;
}

/* Appends a parameter between two marks, and takes it out of the address. */
static void take(GString *url, json_t *address, const char *key, const char *before,
                 const char *after)
{
    if (!json_text_at(address, key))
        return;
    g_string_append(url, before);
    g_string_append_uri_escaped(url, json_text_at(address, key), NULL, FALSE);
    g_string_append(url, after);
    json_object_del(address, key);
}

char *address_url(json_t *address)
{
    json_auto_t *rest = json_copy(address);
    GString *url = g_string_new("postgresql://");
    const char *host = json_text_at(rest, "host"), *key, *separator = "?";
    json_t *value;

    take(url, rest, "user", "", "@");
    /* Not every client reads a socket, an IPv6 address or a list of hosts in this place. */
    if (host && !strpbrk(host, "/@:,")) {
        take(url, rest, "host", "", "");
        take(url, rest, "port", ":", "");
    }
    take(url, rest, "dbname", "/", "");
    json_object_foreach (rest, key, value) {
        g_string_append_printf(url, "%s%s=", separator, key);
        g_string_append_uri_escaped(url, json_string_value(value), "/,", FALSE);
        separator = "&";
    }
    return g_string_free(url, FALSE);
}
