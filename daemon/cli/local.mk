relix_SOURCES += \
	daemon/cli/arguments.c daemon/cli/arguments.h \
	daemon/cli/command.c daemon/cli/command.h \
	daemon/cli/command_table.c daemon/cli/command_table.h \
	daemon/cli/decision.c daemon/cli/decision.h \
	daemon/cli/help.c daemon/cli/help.h \
	daemon/cli/judge_options.c daemon/cli/judge_options.h \
	daemon/cli/loading.c daemon/cli/loading.h \
	daemon/cli/main.c \
	daemon/cli/output_file.c daemon/cli/output_file.h \
	daemon/cli/postgres_client.c daemon/cli/postgres_client.h \
	daemon/cli/proxy_options.c daemon/cli/proxy_options.h \
	daemon/cli/record_options.c daemon/cli/record_options.h \
	daemon/cli/run_options.c daemon/cli/run_options.h \
	daemon/cli/scope_options.c daemon/cli/scope_options.h \
	daemon/cli/session.c daemon/cli/session.h \
	daemon/cli/commands/agent.c \
	daemon/cli/commands/agreement.c \
	daemon/cli/commands/annotate.c \
	daemon/cli/commands/audit.c \
	daemon/cli/commands/backup.c \
	daemon/cli/commands/compare.c \
	daemon/cli/commands/distribute.c \
	daemon/cli/commands/explain.c \
	daemon/cli/commands/export.c \
	daemon/cli/commands/exposure.c \
	daemon/cli/commands/failures.c \
	daemon/cli/commands/gate.c \
	daemon/cli/commands/history.c \
	daemon/cli/commands/ingest.c \
	daemon/cli/commands/judge.c \
	daemon/cli/commands/plan.c \
	daemon/cli/commands/preferences.c \
	daemon/cli/commands/proxy.c \
	daemon/cli/commands/publish.c \
	daemon/cli/commands/report.c \
	daemon/cli/commands/retract.c \
	daemon/cli/commands/run.c \
	daemon/cli/commands/serve.c \
	daemon/cli/commands/show.c \
	daemon/cli/commands/simulate.c \
	daemon/cli/commands/sql.c \
	daemon/cli/commands/status.c \
	daemon/cli/commands/token.c \
	daemon/cli/print/exposure_text.c daemon/cli/print/exposure_text.h \
	daemon/cli/print/judge_text.c daemon/cli/print/judge_text.h \
	daemon/cli/print/markdown.c daemon/cli/print/markdown.h \
	daemon/cli/print/preferences_text.c daemon/cli/print/preferences_text.h \
	daemon/cli/print/progress_bar.c daemon/cli/print/progress_bar.h \
	daemon/cli/print/report_result.c \
	daemon/cli/print/report_text.c daemon/cli/print/report_text.h \
	daemon/cli/print/run_text.c daemon/cli/print/run_text.h \
	daemon/cli/print/table.c \
	daemon/cli/print/terminal.c daemon/cli/print/terminal.h \
	daemon/cli/print/wrap.c daemon/cli/print/wrap.h \
	daemon/cli/print/agreement/json.c \
	daemon/cli/print/agreement/print.h \
	daemon/cli/print/agreement/sheet.c \
	daemon/cli/print/agreement/text.c \
	daemon/cli/print/decide/agent.c \
	daemon/cli/print/decide/answers.h \
	daemon/cli/print/decide/compare_json.c \
	daemon/cli/print/decide/compare_text.c \
	daemon/cli/print/decide/explain_json.c \
	daemon/cli/print/decide/explain_task.c daemon/cli/print/decide/explain_task.h \
	daemon/cli/print/decide/explain_text.c \
	daemon/cli/print/decide/gate_json.c \
	daemon/cli/print/decide/gate_junit.c \
	daemon/cli/print/decide/gate_text.c \
	daemon/cli/print/decide/gate_words.c daemon/cli/print/decide/gate_words.h \
	daemon/cli/print/decide/history.c \
	daemon/cli/print/decide/plan_json.c \
	daemon/cli/print/decide/plan_text.c \
	daemon/cli/print/decide/shared.c daemon/cli/print/decide/shared.h \
	daemon/cli/print/diagnose/audit.c daemon/cli/print/diagnose/audit.h \
	daemon/cli/print/diagnose/failures.c daemon/cli/print/diagnose/failures.h \
	daemon/cli/print/show/entry_text.c daemon/cli/print/show/entry_text.h \
	daemon/cli/print/show/no_transcript.c daemon/cli/print/show/no_transcript.h \
	daemon/cli/print/show/show.h \
	daemon/cli/print/show/show_json.c \
	daemon/cli/print/show/show_text.c
