librelix_a_SOURCES += \
	daemon/analysis/number_text.c daemon/analysis/number_text.h \
	daemon/analysis/run_words.h \
	daemon/analysis/scope.h \
	daemon/analysis/agreement/answer.c daemon/analysis/agreement/answer.h \
	daemon/analysis/agreement/items.c daemon/analysis/agreement/items.h \
	daemon/analysis/agreement/items_stored.c \
	daemon/analysis/agreement/items_table.c \
	daemon/analysis/agreement/label_names.c daemon/analysis/agreement/label_names.h \
	daemon/analysis/agreement/sheet.c daemon/analysis/agreement/sheet.h \
	daemon/analysis/agreement/slices.c daemon/analysis/agreement/slices.h \
	daemon/analysis/builds/build_samples.c daemon/analysis/builds/build_samples.h \
	daemon/analysis/builds/event_text.c daemon/analysis/builds/event_text.h \
	daemon/analysis/builds/events.c daemon/analysis/builds/events.h \
	daemon/analysis/builds/listing.c daemon/analysis/builds/listing.h \
	daemon/analysis/builds/stored_builds.c daemon/analysis/builds/stored_builds.h \
	daemon/analysis/builds/window.c daemon/analysis/builds/window.h \
	daemon/analysis/compute/overall_figures.c daemon/analysis/compute/overall_figures.h \
	daemon/analysis/compute/standings.c daemon/analysis/compute/standings.h \
	daemon/analysis/decide/agents.c daemon/analysis/decide/agents.h \
	daemon/analysis/decide/compare.c daemon/analysis/decide/compare.h \
	daemon/analysis/decide/decision_input.c daemon/analysis/decide/decision_input.h \
	daemon/analysis/decide/history.c daemon/analysis/decide/history.h \
	daemon/analysis/decide/names.c daemon/analysis/decide/names.h \
	daemon/analysis/decide/notes.c daemon/analysis/decide/notes.h \
	daemon/analysis/decide/plan.c daemon/analysis/decide/plan.h \
	daemon/analysis/decide/explain/contrast.c daemon/analysis/decide/explain/contrast.h \
	daemon/analysis/decide/explain/explain.c daemon/analysis/decide/explain/explain.h \
	daemon/analysis/decide/explain/losses.c daemon/analysis/decide/explain/losses.h \
	daemon/analysis/decide/explain/pooled_signs.c daemon/analysis/decide/explain/pooled_signs.h \
	daemon/analysis/decide/explain/result_runs.c daemon/analysis/decide/explain/result_runs.h \
	daemon/analysis/decide/gate/gate.c daemon/analysis/decide/gate/gate.h \
	daemon/analysis/decide/gate/gate_notes.c daemon/analysis/decide/gate/gate_notes.h \
	daemon/analysis/decide/gate/policy.c daemon/analysis/decide/gate/policy.h \
	daemon/analysis/decide/gate/pooled_builds.c daemon/analysis/decide/gate/pooled_builds.h \
	daemon/analysis/decide/gate/requirement.c daemon/analysis/decide/gate/requirement.h \
	daemon/analysis/decide/gate/slice_choice.c daemon/analysis/decide/gate/slice_choice.h \
	daemon/analysis/diagnose/audit.c daemon/analysis/diagnose/audit.h \
	daemon/analysis/diagnose/cause_tally.c daemon/analysis/diagnose/cause_tally.h \
	daemon/analysis/diagnose/failures.c daemon/analysis/diagnose/failures.h \
	daemon/analysis/diagnose/marked_runs.c daemon/analysis/diagnose/marked_runs.h \
	daemon/analysis/diagnose/mask.c daemon/analysis/diagnose/mask.h \
	daemon/analysis/diagnose/result_diagnosis.c daemon/analysis/diagnose/result_diagnosis.h \
	daemon/analysis/diagnose/run_causes.c daemon/analysis/diagnose/run_causes.h \
	daemon/analysis/diagnose/signs.c daemon/analysis/diagnose/signs.h \
	daemon/analysis/exposure/echoes.c daemon/analysis/exposure/echoes.h \
	daemon/analysis/exposure/exposure.c daemon/analysis/exposure/exposure.h \
	daemon/analysis/exposure/probe.c daemon/analysis/exposure/probe.h \
	daemon/analysis/figures/agent_details.c daemon/analysis/figures/agent_details.h \
	daemon/analysis/figures/builds.c daemon/analysis/figures/builds.h \
	daemon/analysis/figures/comparisons.h \
	daemon/analysis/figures/detail.h \
	daemon/analysis/figures/diagnosis.c daemon/analysis/figures/diagnosis.h \
	daemon/analysis/figures/exposure.c daemon/analysis/figures/exposure.h \
	daemon/analysis/figures/history.c daemon/analysis/figures/history.h \
	daemon/analysis/figures/index.c daemon/analysis/figures/index.h \
	daemon/analysis/figures/lacks.c daemon/analysis/figures/lacks.h \
	daemon/analysis/figures/result.c daemon/analysis/figures/result.h \
	daemon/analysis/preference/ratings.c daemon/analysis/preference/ratings.h \
	daemon/analysis/refresh/refresh.c daemon/analysis/refresh/refresh.h \
	daemon/analysis/refresh/step_board.c \
	daemon/analysis/refresh/step_builds.c \
	daemon/analysis/refresh/step_ratings.c \
	daemon/analysis/refresh/step_sample.c \
	daemon/analysis/refresh/step_snapshot.c \
	daemon/analysis/refresh/steps.h \
	daemon/analysis/samples/available_metrics.c daemon/analysis/samples/available_metrics.h \
	daemon/analysis/samples/benchmark_samples.c daemon/analysis/samples/benchmark_samples.h \
	daemon/analysis/samples/reduce.c daemon/analysis/samples/reduce.h \
	daemon/analysis/samples/run_overview.c daemon/analysis/samples/run_overview.h \
	daemon/analysis/samples/trajectories.c daemon/analysis/samples/trajectories.h \
	daemon/analysis/settings/benchmark_method.c daemon/analysis/settings/benchmark_method.h \
	daemon/analysis/settings/section_warnings.c daemon/analysis/settings/section_warnings.h \
	daemon/analysis/settings/shared_settings.c daemon/analysis/settings/shared_settings.h \
	daemon/analysis/show/alignment.c daemon/analysis/show/alignment.h \
	daemon/analysis/show/entries.c daemon/analysis/show/entries.h \
	daemon/analysis/show/find.c daemon/analysis/show/find.h \
	daemon/analysis/show/parting.c daemon/analysis/show/parting.h \
	daemon/analysis/show/published.c daemon/analysis/show/published.h \
	daemon/analysis/show/shown_run.c daemon/analysis/show/shown_run.h \
	daemon/analysis/snapshot/preview.c \
	daemon/analysis/snapshot/publishing.c daemon/analysis/snapshot/publishing.h \
	daemon/analysis/snapshot/snapshot.c daemon/analysis/snapshot/snapshot.h \
	daemon/analysis/snapshot/snapshot_parts.h \
	daemon/analysis/stored/boards.c daemon/analysis/stored/boards.h \
	daemon/analysis/stored/codec.c daemon/analysis/stored/codec.h \
	daemon/analysis/stored/layouts.c daemon/analysis/stored/layouts.h \
	daemon/analysis/stored/layouts_builds.c \
	daemon/analysis/stored/layouts_detail.c \
	daemon/analysis/stored/layouts_diagnosis.c \
	daemon/analysis/stored/layouts_exposure.c \
	daemon/analysis/stored/layouts_preferences.c
