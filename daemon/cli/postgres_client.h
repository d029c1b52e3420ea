/* Runs one of PostgreSQL's client programs, such as psql, on this process's terminal. */
#ifndef CLI_POSTGRES_CLIENT_H
#define CLI_POSTGRES_CLIENT_H
#include "daemon/cli/command.h"

/* Runs argv[0] on the address, with call->db's password and the rest of argv, and waits for it.
 * Meanwhile signals are the program's to act on, so the store stays open until it has ended.
 * A program that fails has said why itself, and err is then left unset. */
bool postgres_client_run(struct invocation *call, json_t *address, const char *const *argv,
                         int output_fd, struct error *err) MUST_CHECK;
#endif
