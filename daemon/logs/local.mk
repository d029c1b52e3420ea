librelix_a_SOURCES += \
	daemon/logs/annotation.c daemon/logs/annotation.h \
	daemon/logs/limits.h \
	daemon/logs/options.c daemon/logs/options.h \
	daemon/logs/read.c daemon/logs/read.h \
	daemon/logs/read_order.c daemon/logs/read_order.h \
	daemon/logs/recognise.c daemon/logs/recognise.h \
	daemon/logs/walk.c daemon/logs/walk.h \
	daemon/logs/bytes/archive.c daemon/logs/bytes/archive.h \
	daemon/logs/bytes/decompress.c \
	daemon/logs/bytes/input.c daemon/logs/bytes/input.h \
	daemon/logs/bytes/parquet.c daemon/logs/bytes/parquet.h \
	daemon/logs/bytes/stream.h \
	daemon/logs/formats/atif.c daemon/logs/formats/atif.h \
	daemon/logs/formats/eee.c \
	daemon/logs/formats/harness.c daemon/logs/formats/harness.h \
	daemon/logs/formats/healthbench.c \
	daemon/logs/formats/paths.c daemon/logs/formats/paths.h \
	daemon/logs/formats/runs.c \
	daemon/logs/formats/table.c daemon/logs/formats/table.h \
	daemon/logs/formats/coding/livecodebench.c \
	daemon/logs/formats/coding/mle_bench.c \
	daemon/logs/formats/coding/swe_bench.c \
	daemon/logs/formats/coding/terminal_bench.c \
	daemon/logs/formats/csv/csv.c \
	daemon/logs/formats/csv/layout.c daemon/logs/formats/csv/layout.h \
	daemon/logs/formats/csv/rows.c daemon/logs/formats/csv/rows.h \
	daemon/logs/formats/gaia2/cli.c \
	daemon/logs/formats/gaia2/gaia2.c daemon/logs/formats/gaia2/gaia2.h \
	daemon/logs/formats/gaia2/run.c \
	daemon/logs/formats/hal/benchmarks.c \
	daemon/logs/formats/hal/config.c \
	daemon/logs/formats/hal/conversation.c \
	daemon/logs/formats/hal/facts.c \
	daemon/logs/formats/hal/hal.c daemon/logs/formats/hal/hal.h \
	daemon/logs/formats/hal/runs.c \
	daemon/logs/formats/harbor/agent.c daemon/logs/formats/harbor/agent.h \
	daemon/logs/formats/harbor/harbor.c \
	daemon/logs/formats/inspect/header.c \
	daemon/logs/formats/inspect/identity.c \
	daemon/logs/formats/inspect/inspect.c daemon/logs/formats/inspect/inspect.h \
	daemon/logs/formats/inspect/score.c \
	daemon/logs/formats/model_evals/lighteval.c \
	daemon/logs/formats/model_evals/lm_eval.c \
	daemon/logs/formats/model_evals/questions.c daemon/logs/formats/model_evals/questions.h \
	daemon/logs/formats/nemo/evaluator.c \
	daemon/logs/formats/nemo/evaluator_files.c daemon/logs/formats/nemo/evaluator_files.h \
	daemon/logs/formats/nemo/gym.c \
	daemon/logs/formats/otlp/messages.c \
	daemon/logs/formats/otlp/otlp.c daemon/logs/formats/otlp/otlp.h \
	daemon/logs/formats/otlp/protobuf.c daemon/logs/formats/otlp/protobuf.h \
	daemon/logs/formats/otlp/span.c \
	daemon/logs/formats/otlp/trace.c \
	daemon/logs/formats/promptfoo/promptfoo.c daemon/logs/formats/promptfoo/promptfoo.h \
	daemon/logs/formats/promptfoo/row.c \
	daemon/logs/formats/tau/tau2.c \
	daemon/logs/formats/tau/tau_bench.c \
	daemon/logs/formats/tau/tau_text.c daemon/logs/formats/tau/tau_text.h \
	daemon/logs/formats/transcripts/atif.c \
	daemon/logs/formats/transcripts/eee.c \
	daemon/logs/formats/transcripts/gaia2.c \
	daemon/logs/formats/transcripts/healthbench.c \
	daemon/logs/formats/transcripts/inspect.c \
	daemon/logs/formats/transcripts/messages.c daemon/logs/formats/transcripts/messages.h \
	daemon/logs/formats/transcripts/nemo.c \
	daemon/logs/formats/transcripts/tau.c \
	daemon/logs/formats/transcripts/transcripts.h \
	daemon/logs/json/lexer.c daemon/logs/json/lexer.h \
	daemon/logs/json/lexer_string.c \
	daemon/logs/json/parse.c daemon/logs/json/parse.h \
	daemon/logs/json/parse_token.h \
	daemon/logs/json/scan.c daemon/logs/json/scan.h \
	daemon/logs/json/shape.c daemon/logs/json/shape.h \
	daemon/logs/json/write.c daemon/logs/json/write.h \
	daemon/logs/json/yaml.c daemon/logs/json/yaml.h \
	daemon/logs/reading/format.h \
	daemon/logs/reading/inventory.c daemon/logs/reading/inventory.h \
	daemon/logs/reading/memory.c daemon/logs/reading/memory.h \
	daemon/logs/reading/reading.c daemon/logs/reading/reading.h \
	daemon/logs/reading/records.c \
	daemon/logs/reading/siblings.c \
	daemon/logs/reading/sink.h \
	daemon/logs/reading/totals.c daemon/logs/reading/totals.h \
	daemon/logs/record/field_paths.c daemon/logs/record/field_paths.h \
	daemon/logs/record/mapping.c daemon/logs/record/mapping.h \
	daemon/logs/record/options.h \
	daemon/logs/record/pattern.c daemon/logs/record/pattern.h \
	daemon/logs/record/record_kind.h \
	daemon/logs/record/secrets.c daemon/logs/record/secrets.h \
	daemon/logs/record/transcript.c daemon/logs/record/transcript.h \
	daemon/logs/record/value.c daemon/logs/record/value.h \
	daemon/logs/record/value_time.c \
	daemon/logs/record/fields/field_writers.c daemon/logs/record/fields/field_writers.h \
	daemon/logs/record/fields/run_fields.c daemon/logs/record/fields/run_fields.h \
	daemon/logs/record/fields/write.c daemon/logs/record/fields/write.h \
	daemon/logs/record/kinds/annotation_record.c daemon/logs/record/kinds/annotation_record.h \
	daemon/logs/record/kinds/label_record.c daemon/logs/record/kinds/label_record.h \
	daemon/logs/record/kinds/logprob_record.c daemon/logs/record/kinds/logprob_record.h \
	daemon/logs/record/kinds/vote_record.c daemon/logs/record/kinds/vote_record.h \
	daemon/logs/record/validate/agent_settings.c daemon/logs/record/validate/agent_settings.h \
	daemon/logs/record/validate/amounts.c \
	daemon/logs/record/validate/field_checks.h \
	daemon/logs/record/validate/lists.c \
	daemon/logs/record/validate/lookalikes.c daemon/logs/record/validate/lookalikes.h \
	daemon/logs/record/validate/names.c \
	daemon/logs/record/validate/transcript.c \
	daemon/logs/record/validate/validate.c daemon/logs/record/validate/validate.h \
	daemon/logs/record/validate/validator.c daemon/logs/record/validate/validator.h \
	daemon/logs/record/validate/values.c
