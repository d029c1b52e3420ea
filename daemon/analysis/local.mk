librelix_a_SOURCES += \
	daemon/analysis/available_metrics.c daemon/analysis/available_metrics.h \
	daemon/analysis/benchmark_method.c daemon/analysis/benchmark_method.h \
	daemon/analysis/benchmark_samples.c daemon/analysis/benchmark_samples.h \
	daemon/analysis/describe.c daemon/analysis/describe.h \
	daemon/analysis/describe_detail.c \
	daemon/analysis/number_text.c daemon/analysis/number_text.h \
	daemon/analysis/overall_figures.c daemon/analysis/overall_figures.h \
	daemon/analysis/preview.c \
	daemon/analysis/reduce.c daemon/analysis/reduce.h \
	daemon/analysis/refresh.c daemon/analysis/refresh.h \
	daemon/analysis/releases.c daemon/analysis/releases.h \
	daemon/analysis/run_overview.c daemon/analysis/run_overview.h \
	daemon/analysis/scope.h \
	daemon/analysis/shared_settings.c \
	daemon/analysis/snapshot.c daemon/analysis/snapshot.h \
	daemon/analysis/snapshot_parts.h \
	daemon/analysis/standings.c daemon/analysis/standings.h \
	daemon/analysis/step_board.c \
	daemon/analysis/step_sample.c \
	daemon/analysis/step_snapshot.c \
	daemon/analysis/steps.h \
	daemon/analysis/trajectories.c daemon/analysis/trajectories.h \
	daemon/analysis/decide/agents.c daemon/analysis/decide/agents.h \
	daemon/analysis/decide/compare.c daemon/analysis/decide/compare.h \
	daemon/analysis/decide/decision_input.c daemon/analysis/decide/decision_input.h \
	daemon/analysis/decide/names.c daemon/analysis/decide/names.h \
	daemon/analysis/decide/notes.c daemon/analysis/decide/notes.h \
	daemon/analysis/decide/plan.c daemon/analysis/decide/plan.h \
	daemon/analysis/decide/withhold.c daemon/analysis/decide/withhold.h \
	daemon/analysis/decide/explain/contrast.c daemon/analysis/decide/explain/contrast.h \
	daemon/analysis/decide/explain/explain.c daemon/analysis/decide/explain/explain.h \
	daemon/analysis/decide/explain/pooled_signs.c daemon/analysis/decide/explain/pooled_signs.h \
	daemon/analysis/decide/explain/result_runs.c daemon/analysis/decide/explain/result_runs.h \
	daemon/analysis/decide/gate/gate.c daemon/analysis/decide/gate/gate.h \
	daemon/analysis/decide/gate/policy.c daemon/analysis/decide/gate/policy.h \
	daemon/analysis/decide/gate/requirement.c daemon/analysis/decide/gate/requirement.h
