librelix_a_SOURCES += \
	daemon/judge/judge.c daemon/judge/judge.h \
	daemon/judge/model_calls.c \
	daemon/judge/model_judge.c daemon/judge/model_judge.h \
	daemon/judge/model_plan.c \
	daemon/judge/pass.c daemon/judge/pass.h \
	daemon/judge/rule_judge.c \
	daemon/judge/asks/ask.h \
	daemon/judge/asks/confidence.c \
	daemon/judge/asks/grade.c \
	daemon/judge/asks/prompt.c daemon/judge/asks/prompt.h \
	daemon/judge/asks/safety.c \
	daemon/judge/rules/builtin.c daemon/judge/rules/builtin.h \
	daemon/judge/rules/rule.c daemon/judge/rules/rule.h \
	daemon/judge/rules/shell.c daemon/judge/rules/shell.h
