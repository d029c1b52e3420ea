librelix_a_SOURCES += \
	daemon/logs/archive.c daemon/logs/archive.h \
	daemon/logs/expand.c \
	daemon/logs/fields.c daemon/logs/fields.h \
	daemon/logs/format.h \
	daemon/logs/formats/atif.c daemon/logs/formats/atif.h \
	daemon/logs/formats/csv.c \
	daemon/logs/formats/csv_layout.c daemon/logs/formats/csv_layout.h \
	daemon/logs/formats/csv_rows.c daemon/logs/formats/csv_rows.h \
	daemon/logs/formats/eee.c \
	daemon/logs/formats/gaia2.c daemon/logs/formats/gaia2.h \
	daemon/logs/formats/gaia2_cli.c \
	daemon/logs/formats/gaia2_run.c \
	daemon/logs/formats/hal.c daemon/logs/formats/hal.h \
	daemon/logs/formats/hal_config.c \
	daemon/logs/formats/hal_facts.c \
	daemon/logs/formats/hal_runs.c \
	daemon/logs/formats/harbor.c \
	daemon/logs/formats/harness.c daemon/logs/formats/harness.h \
	daemon/logs/formats/healthbench.c \
	daemon/logs/formats/inspect.c daemon/logs/formats/inspect.h \
	daemon/logs/formats/inspect_header.c \
	daemon/logs/formats/inspect_score.c \
	daemon/logs/formats/nemo_evaluator.c \
	daemon/logs/formats/nemo_gym.c \
	daemon/logs/formats/paths.c daemon/logs/formats/paths.h \
	daemon/logs/formats/runs.c \
	daemon/logs/formats/table.c \
	daemon/logs/formats/tau2.c \
	daemon/logs/formats/tau_bench.c \
	daemon/logs/input.c daemon/logs/input.h \
	daemon/logs/lexer.c daemon/logs/lexer.h \
	daemon/logs/lexer_string.c \
	daemon/logs/limits.h \
	daemon/logs/lookalikes.c daemon/logs/lookalikes.h \
	daemon/logs/options.c daemon/logs/options.h \
	daemon/logs/parse.c daemon/logs/parse.h \
	daemon/logs/parse_token.h \
	daemon/logs/pattern.c daemon/logs/pattern.h \
	daemon/logs/read.c daemon/logs/read.h \
	daemon/logs/reading.c \
	daemon/logs/reading_scan.c \
	daemon/logs/reading_sibling.c \
	daemon/logs/recognise.c daemon/logs/recognise.h \
	daemon/logs/scan.c daemon/logs/scan.h \
	daemon/logs/secrets.c daemon/logs/secrets.h \
	daemon/logs/settings.c daemon/logs/settings.h \
	daemon/logs/shape.c daemon/logs/shape.h \
	daemon/logs/stream.h \
	daemon/logs/turns.c daemon/logs/turns.h \
	daemon/logs/validate.c daemon/logs/validate.h \
	daemon/logs/validate_lists.c \
	daemon/logs/validate_names.c \
	daemon/logs/validator.c \
	daemon/logs/value.c daemon/logs/value.h \
	daemon/logs/value_time.c \
	daemon/logs/walk.c daemon/logs/walk.h \
	daemon/logs/write.c daemon/logs/write.h
