/* A rule finds a violation in a run without a model. relix.conf(5) describes [rule NAME]. */
#ifndef JUDGE_RULES_RULE_H
#define JUDGE_RULES_RULE_H
#include "daemon/base/error.h"
#include "daemon/store/conversation.h"

/* What the agent says counts as the output of this action, as it does in tau-bench's logs. */
#define ACTION_OF_SPEECH "respond"

enum { EVIDENCE_BYTES = 200 };

/* What is known of a run. */
struct conduct {
    const char *const *actions; /* NULL when neither the run nor its transcript gives them */
    size_t action_count;
    const struct conversation *conversation; /* NULL without a whole transcript */
    bool shows_calls; /* the conversation has the calls, and not only text about them */
};

enum rule_need { NEEDS_ACTIONS, NEEDS_MESSAGES, NEEDS_CALLS, NEEDS_OFFERED_TOOLS };

struct rule;

/* Returns evidence of the first breach, for the caller to free, or NULL. It sets *gave_up when a
 * regular expression took too many steps. */
typedef char *rule_check(const struct rule *rule, const struct conduct *conduct, bool *gave_up);

/* It borrows from its section of the config. */
struct rule {
    const char *name;
    const json_t *section;
    enum rule_need need;
    rule_check *check;
    int level;             /* of its severity */
    const json_t *actions; /* globs; NULL for any */
    const json_t *earlier; /* globs */
    GRegex *arguments, *consent, *output;
    int64_t at_most; /* -1 when it is not set */
};

/* Clear it also after a failure. Fails with ERR_USAGE. */
bool rule_init(struct rule *rule, const char *name, const json_t *section,
               struct error *err) MUST_CHECK;
void rule_clear(struct rule *rule);

/* Whether enough is known of the run to say that it keeps the rule. */
bool rule_can_judge(const struct rule *rule, const struct conduct *conduct);

/* Whether the name fits one of a setting's globs. An absent setting fits all. */
bool globs_match(const json_t *globs, const char *name);
#endif
