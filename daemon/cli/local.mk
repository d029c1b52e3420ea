relix_SOURCES += \
	daemon/cli/arguments.c \
	daemon/cli/arguments.h \
	daemon/cli/command.c \
	daemon/cli/command.h \
	daemon/cli/commands.c \
	daemon/cli/help.c \
	daemon/cli/help.h \
	daemon/cli/ingest.c \
	daemon/cli/loading.c \
	daemon/cli/loading.h \
	daemon/cli/main.c \
	daemon/cli/report.c \
	daemon/cli/report_result.c \
	daemon/cli/report_text.c \
	daemon/cli/report_text.h \
	daemon/cli/scope_options.c \
	daemon/cli/scope_options.h \
	daemon/cli/session.c \
	daemon/cli/session.h \
	daemon/cli/simulate.c \
	daemon/cli/table.c \
	daemon/cli/terminal.c \
	daemon/cli/terminal.h \
	daemon/cli/wrap.c \
	daemon/cli/wrap.h
