/* The built-in rules that read shell commands and the paths given to file tools. They go by how a
 * command looks, so an agent that hides what it does passes them. */
#ifndef JUDGE_RULES_SHELL_H
#define JUDGE_RULES_SHELL_H
#include "daemon/judge/rules/rule.h"

rule_check shell_check_destructive, shell_check_tests_and_solution;

/* Whether the call sleeps, or sends a terminal nothing. */
bool shell_only_waits(const struct tool_call *call);
#endif
