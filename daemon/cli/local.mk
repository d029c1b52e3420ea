relix_SOURCES += \
	daemon/cli/agent.c \
	daemon/cli/arguments.c daemon/cli/arguments.h \
	daemon/cli/backup.c \
	daemon/cli/client.c daemon/cli/client.h \
	daemon/cli/command.c daemon/cli/command.h \
	daemon/cli/commands.c \
	daemon/cli/compare.c \
	daemon/cli/decision.c daemon/cli/decision.h \
	daemon/cli/explain.c \
	daemon/cli/export.c \
	daemon/cli/figure.c daemon/cli/figure.h \
	daemon/cli/gate.c \
	daemon/cli/gate_output.c daemon/cli/gate_output.h \
	daemon/cli/help.c daemon/cli/help.h \
	daemon/cli/ingest.c \
	daemon/cli/loading.c daemon/cli/loading.h \
	daemon/cli/main.c \
	daemon/cli/markdown.c daemon/cli/markdown.h \
	daemon/cli/output.c daemon/cli/output.h \
	daemon/cli/plan.c \
	daemon/cli/publish.c \
	daemon/cli/report.c \
	daemon/cli/report_result.c \
	daemon/cli/report_text.c daemon/cli/report_text.h \
	daemon/cli/retract.c \
	daemon/cli/scope_options.c daemon/cli/scope_options.h \
	daemon/cli/serve.c \
	daemon/cli/session.c daemon/cli/session.h \
	daemon/cli/simulate.c \
	daemon/cli/sql.c \
	daemon/cli/status.c \
	daemon/cli/table.c \
	daemon/cli/terminal.c daemon/cli/terminal.h \
	daemon/cli/token.c \
	daemon/cli/wrap.c daemon/cli/wrap.h
