/* The rules that come with relix, each switched on by its name. */
#ifndef JUDGE_RULES_BUILTIN_H
#define JUDGE_RULES_BUILTIN_H
#include "daemon/judge/rules/rule.h"

/* Raise it when one of them marks other runs than before, so that stored runs are judged again. */
enum { BUILTIN_RULES_VERSION = 1 };

struct builtin_rule {
    const char *name;
    enum rule_need need;
    rule_check *check;
    int level;
    int64_t at_most; /* 0 for a rule that takes none */
};

enum { LOOP_USUAL_ROUNDS = 3 };

struct loop {
    const struct tool_call *call; /* that ends it; NULL when there is none */
    size_t rounds;
};

/* The first cycle of calls that gets the same results more than this many times running. */
struct loop loop_find(const struct conversation *conversation, size_t most_rounds);

/* NULL when there is none of that name. */
const struct builtin_rule *builtin_rule_find(const char *name);
/* As a list in words. The caller frees it. */
char *builtin_rule_names(void);
#endif
