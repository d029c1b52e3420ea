/* A command's hold on the store, which main() lets go. Each fills in members of the invocation. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H
#include "daemon/analysis/snapshot/snapshot.h"
#include "daemon/cli/command.h"

/* The server and the data directory that were chosen; each is NULL when none was. */
struct store_place {
    const char *conninfo, *directory;
};
struct store_place session_place(const struct invocation *call);

/* Sets call->store from --db, --data-dir, the environment or the config file. A private cluster is
 * started; the user's server is not contacted. */
bool session_open_store(struct invocation *call, struct error *err) MUST_CHECK;
/* Sets call->store to an empty one that is removed at the end. */
bool session_open_throwaway(struct invocation *call, struct error *err) MUST_CHECK;

/* Opens the store if need be, sets call->db, and stores the config file's shared sections. Where
 * shared_settings_offer() refuses them, they go into call->scope, with a notice. */
bool session_connect(struct invocation *call, struct error *err) MUST_CHECK;
/* The same for the one command whose config may make a hidden benchmark public. */
bool session_connect_to_publish(struct invocation *call, struct error *err) MUST_CHECK;
/* Prints section_warnings(), if the command has connected. */
void session_warn_of_sections(const struct invocation *call);

/* Both connect, and then bring up to date: everything, or what benchmark_samples_load() needs. */
bool session_refresh(struct invocation *call, struct error *err) MUST_CHECK;
bool session_refresh_samples(struct invocation *call, const char *benchmark,
                             struct error *err) MUST_CHECK;

/* The fresh snapshot for the command's scope, on call->db. The caller frees it. */
struct snapshot *session_snapshot(struct invocation *call, struct error *err);

/* Call it before any thread starts. */
void session_close_on_signal(struct invocation *call);
/* From now on those signals call the handler instead, on a thread of their own; NULL undoes it.
 * They are blocked in every thread, so a child process must unblock them. */
void session_on_signal(void (*handler)(int signal, void *context), void *context);
void session_close(struct invocation *call);
#endif
