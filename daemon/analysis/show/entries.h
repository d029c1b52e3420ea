/* A run as a list of what was said and done in it, for people to read. No I/O. */
#ifndef ANALYSIS_SHOW_ENTRIES_H
#define ANALYSIS_SHOW_ENTRIES_H
#include "daemon/base/arena.h"
#include "daemon/base/digest.h"
#include "daemon/store/conversation.h"
#include "metrics/run.h"

/* One value among a call's arguments. Arguments that are no JSON object are one, named "". */
struct argument {
    const char *name; /* its path, such as flights[0].date */
    const char *value;
};

/* A message, or a call together with its result. Text is never NULL. */
struct run_entry {
    bool is_call;
    size_t position;  /* of its message, as in relix.messages, or else of its action; from 1 */
    const char *name; /* the role, or the tool */
    const char *text; /* of the message, or of the result */
    const char *reasoning;
    const struct argument *arguments;
    size_t argument_count;
    size_t result_position; /* 0 when no result is logged */
    bool failed;
    const char *error;    /* how, where the log says more than that */
    struct digest digest; /* of a call's arguments in any order, or of a message's text */
};

struct entries {
    const struct run_entry *items;
    size_t count;
};

/* These borrow from the conversation's document, which the arena then holds too. */
struct entries entries_of_conversation(const struct conversation *conversation,
                                       struct arena *arena);
/* Calls with neither arguments nor results. */
struct entries entries_of_actions(const struct run *run, struct arena *arena);

/* A new array that says, for each argument of a call, whether the other call lacks it or gives it
 * another value. With no other call, none has changed. */
bool *entry_changed_arguments(const struct run_entry *call, const struct run_entry *other);
#endif
