#include "daemon/store/store.h"

#include <pthread.h>
#include <unistd.h>

#include "daemon/store/cluster/cluster.h"
#include "daemon/store/cluster/postgres.h"
#include "daemon/store/migrate.h"

struct store {
    char *conninfo;
    struct cluster *cluster; /* NULL on the user's server */
    bool needs_data;         /* a throwaway cluster, before the first connection */
    pthread_mutex_t data_lock;
};

struct store *store_on_server(const char *conninfo)
{
    struct store *store = g_new(struct store, 1);
    *store = (struct store){g_strdup(conninfo), .data_lock = PTHREAD_MUTEX_INITIALIZER};
    return store;
}

static struct store *store_on_cluster(struct cluster *cluster)
{
    if (!cluster)
        return NULL;
    struct store *store = store_on_server(cluster_conninfo(cluster));
    store->cluster = cluster;
    return store;
}

char *store_default_directory(void)
{
    if (geteuid() == 0)
        return g_strdup("/var/lib/relix");
    return g_build_filename(g_get_user_state_dir(), "relix", NULL);
}

struct store *store_open_private(const char *directory, struct error *err)
{
    g_autofree char *usual = store_default_directory();
    return store_on_cluster(cluster_open(directory ? directory : usual, err));
}

struct store *store_open_throwaway(struct error *err)
{
    struct store *store = store_on_cluster(cluster_open(NULL, err));
    if (store)
        store->needs_data = true;
    return store;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    cluster_close(store->cluster);
    g_free(store->conninfo);
    g_free(store);
}

void store_abandon(struct store *store)
{
    if (store && store->cluster)
        cluster_abandon(store->cluster);
}

bool store_is_outdated(const struct store *store)
{
    return store->cluster && cluster_is_outdated(store->cluster);
}

char *store_client_program(const struct store *store, PGconn *db, const char *name)
{
    if (store->cluster)
        return g_build_filename(cluster_programs(store->cluster), name, NULL);
    return postgres_debian_program(DB_INTEGER(PQserverVersion(db) / 10000), name) ?: g_strdup(name);
}

static PGconn *connect_and_migrate(struct store *store, struct error *err)
{
    PGconn *db = store_is_outdated(store) ? NULL : db_connect(store->conninfo, err);
    if (!db && store->cluster && cluster_start(store->cluster, err))
        db = db_connect(store->conninfo, err);
    if (db && !migrate(db, err))
        g_clear_pointer(&db, PQfinish);
    return db;
}

static bool make_empty_store(struct store *store, struct error *err)
{
    PGconn *db = connect_and_migrate(store, err);
    if (!db)
        return false;
    PQfinish(db);
    cluster_save_in_cache(store->cluster);
    return true;
}

PGconn *store_connect(struct store *store, struct error *err)
{
    pthread_mutex_lock(&store->data_lock);
    if (store->needs_data)
        store->needs_data =
            !cluster_fill_from_cache(store->cluster) && !make_empty_store(store, err);
    bool has_data = !store->needs_data;
    pthread_mutex_unlock(&store->data_lock);
    return has_data ? connect_and_migrate(store, err) : NULL;
}

/* libpq learns that an idle connection died only by reading: first the last message, then the end.
 */
static bool is_sound(PGconn *db)
{
    for (int reads = 0; db && reads < 2; reads++)
        PQconsumeInput(db);
    return PQstatus(db) == CONNECTION_OK;
}

bool store_reconnect(struct store *store, PGconn **db, struct error *err)
{
    if (is_sound(*db))
        return true;
    PQfinish(*db);
    *db = store_connect(store, err);
    return *db != NULL;
}

const char *store_conninfo(const struct store *store)
{
    return store->conninfo;
}

const char *store_socket_directory(const struct store *store)
{
    return store->cluster ? cluster_socket_directory(store->cluster) : NULL;
}
