#include "daemon/cli/session.h"

#include <pthread.h>
#include <signal.h>

#include "daemon/analysis/refresh/refresh.h"
#include "daemon/analysis/settings/section_warnings.h"
#include "daemon/analysis/settings/shared_settings.h"
#include "daemon/base/config.h"
#include "daemon/cli/print/terminal.h"

/* Signals belong to the whole process. The lock is held while the store opens or closes. */
static struct {
    pthread_mutex_t lock;
    sigset_t signals;
    struct invocation *call;
    void (*handler)(int signal, void *context);
    void *context;
} watch = {PTHREAD_MUTEX_INITIALIZER};

static void *await_signals(void *unused)
{
    int signal;
    while (sigwait(&watch.signals, &signal) == 0) {
        pthread_mutex_lock(&watch.lock);
        if (!watch.handler) {
            /* A second signal now ends the process at once. */
            pthread_sigmask(SIG_UNBLOCK, &watch.signals, NULL);
            store_abandon(watch.call ? watch.call->store : NULL);
            raise(signal);
        }
        watch.handler(signal, watch.context);
        pthread_mutex_unlock(&watch.lock);
    }
    return unused;
}

void session_close_on_signal(struct invocation *call)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction inherited;
    pthread_t thread;

    sigemptyset(&watch.signals);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        /* One that nohup or the shell has set aside stays so. */
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&watch.signals, endings[i]);
    }
    watch.call = call;
    pthread_sigmask(SIG_BLOCK, &watch.signals, NULL);
    if (pthread_create(&thread, NULL, await_signals, NULL) != 0)
        g_error("cannot start a thread");
    pthread_detach(thread);
}

void session_on_signal(void (*handler)(int signal, void *context), void *context)
{
    pthread_mutex_lock(&watch.lock);
    watch.handler = handler;
    watch.context = context;
    pthread_mutex_unlock(&watch.lock);
}

/* Options outrank the environment, and that the config file; in each, a server outranks a
 * directory. */
struct store_place session_place(const struct invocation *call)
{
    struct store_place place = {0};
    const char *places[][2] = {
        {call_text(call, "db"), call_text(call, "data-dir")},
        {g_getenv("RELIX_DB"), g_getenv("RELIX_DATA_DIR")},
        {json_string_value(config_get(call->config, "store", "db")),
         json_string_value(config_get(call->config, "store", "data_dir"))},
    };
    for (size_t i = 0; !place.directory && i < G_N_ELEMENTS(places); i++) {
        if (!place.conninfo && places[i][0] && *places[i][0])
            place.conninfo = places[i][0];
        if (places[i][1] && *places[i][1])
            place.directory = places[i][1];
    }
    return place;
}

static struct store *open_chosen(const struct invocation *call, struct error *err)
{
    struct store_place place = session_place(call);
    return place.conninfo ? store_on_server(place.conninfo)
                          : store_open_private(place.directory, err);
}

static bool open_store(struct invocation *call, bool throwaway, struct error *err)
{
    pthread_mutex_lock(&watch.lock);
    if (!call->store)
        call->store = throwaway ? store_open_throwaway(err) : open_chosen(call, err);
    pthread_mutex_unlock(&watch.lock);
    return call->store != NULL;
}

bool session_open_store(struct invocation *call, struct error *err)
{
    return open_store(call, false, err);
}

bool session_open_throwaway(struct invocation *call, struct error *err)
{
    return open_store(call, true, err);
}

static bool connect_with_settings(struct invocation *call, bool may_reveal, struct error *err)
{
    g_autofree char *refusal = NULL;

    if (call->db)
        return true;
    if (session_open_store(call, err))
        call->db = store_connect(call->store, err);
    if (!call->db || (!call->keeps_settings &&
                      !shared_settings_offer(call->db, call->config, may_reveal, &refusal, err)))
        return false;
    if (refusal)
        call->scope.config = call->config;
    if (refusal && !call->quiet)
        print_message("note: %s", refusal);
    return true;
}

bool session_connect(struct invocation *call, struct error *err)
{
    return connect_with_settings(call, false, err);
}

bool session_connect_to_publish(struct invocation *call, struct error *err)
{
    return connect_with_settings(call, true, err);
}

void session_warn_of_sections(const struct invocation *call)
{
    struct error unused;
    g_autoptr(GPtrArray) warnings = call->db && !call->keeps_settings
                                        ? section_warnings(call->db, call->config, &unused)
                                        : NULL;
    for (size_t i = 0; warnings && i < warnings->len; i++)
        print_warning(warnings->pdata[i]);
}

bool session_refresh(struct invocation *call, struct error *err)
{
    if (!session_connect(call, err))
        return false;
    struct refresher *refresher = refresher_new(call->store, &call->db);
    bool done = refresh(refresher, REFRESH_WAIT, &(struct refresh_outcome){0}, err);
    refresher_free(refresher);
    return done;
}

bool session_refresh_samples(struct invocation *call, const char *benchmark, struct error *err)
{
    if (!session_connect(call, err))
        return false;
    if (run_filter_is_set(&call->scope.filter))
        return true;
    struct refresher *refresher = refresher_new(call->store, &call->db);
    bool done = refresh_samples(refresher, benchmark, err);
    refresher_free(refresher);
    return done;
}

struct snapshot *session_snapshot(struct invocation *call, struct error *err)
{
    if (!session_connect(call, err))
        return NULL;
    if (!scope_is_set(&call->scope))
        return session_refresh(call, err) ? snapshot_open(call->db, err) : NULL;
    return session_refresh_samples(call, NULL, err) ? snapshot_preview(call->db, &call->scope, err)
                                                    : NULL;
}

void session_close(struct invocation *call)
{
    g_clear_pointer(&call->db, PQfinish);
    pthread_mutex_lock(&watch.lock);
    g_clear_pointer(&call->store, store_close);
    watch.call = NULL;
    pthread_mutex_unlock(&watch.lock);
}
