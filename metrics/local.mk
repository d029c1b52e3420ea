# Lets the compiler vectorise the loops over replicates. It starts no threads.
AM_CFLAGS += -fopenmp-simd


METRICS_KIT = tests/unit/metrics_kit.c tests/unit/metrics_kit.h
RAGGED = tests/coverage/ragged.c tests/coverage/ragged.h
JUDGED = tests/coverage/judged.c tests/coverage/judged.h
COVERAGE_STUDY = tests/coverage/study.c tests/coverage/study.h $(RAGGED)
check_PROGRAMS += tests/unit/metrics_board
tests_unit_metrics_board_SOURCES = tests/unit/metrics_board.c $(METRICS_KIT)
tests_unit_metrics_board_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_extras
tests_unit_metrics_extras_SOURCES = tests/unit/metrics_extras.c $(METRICS_KIT)
tests_unit_metrics_extras_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_grading
tests_unit_metrics_grading_SOURCES = tests/unit/metrics_grading.c $(METRICS_KIT) $(JUDGED)
tests_unit_metrics_grading_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_index
tests_unit_metrics_index_SOURCES = tests/unit/metrics_index.c $(METRICS_KIT)
tests_unit_metrics_index_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_intervals
tests_unit_metrics_intervals_SOURCES = tests/unit/metrics_intervals.c $(METRICS_KIT) $(COVERAGE_STUDY)
tests_unit_metrics_intervals_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_ragged
tests_unit_metrics_ragged_SOURCES = tests/unit/metrics_ragged.c $(METRICS_KIT) $(RAGGED)
tests_unit_metrics_ragged_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_version
tests_unit_metrics_version_SOURCES = tests/unit/metrics_version.c $(METRICS_KIT)
tests_unit_metrics_version_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_change
tests_unit_metrics_change_SOURCES = tests/unit/metrics_change.c $(METRICS_KIT)
tests_unit_metrics_change_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_plan
tests_unit_metrics_plan_SOURCES = tests/unit/metrics_plan.c $(METRICS_KIT)
tests_unit_metrics_plan_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_properties
tests_unit_metrics_properties_SOURCES = tests/unit/metrics_properties.c $(METRICS_KIT)
tests_unit_metrics_properties_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_published
tests_unit_metrics_published_SOURCES = tests/unit/metrics_published.c $(METRICS_KIT)
tests_unit_metrics_published_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_simulation
tests_unit_metrics_simulation_SOURCES = tests/unit/metrics_simulation.c $(METRICS_KIT)
tests_unit_metrics_simulation_LDADD = $(LDADD_UNIT)

EXTRA_PROGRAMS += tests/coverage/coverage-study
tests_coverage_coverage_study_SOURCES = tests/coverage/main.c $(COVERAGE_STUDY) $(JUDGED)
CLEANFILES += tests/coverage/coverage-study

coverage-study: tests/coverage/coverage-study
	tests/coverage/coverage-study
.PHONY: coverage-study

librelix_a_SOURCES += \
	metrics/catalog.c metrics/catalog.h \
	metrics/catalog_rows.h \
	metrics/estimate.h \
	metrics/method.c metrics/method.h \
	metrics/order.h \
	metrics/pack.c metrics/pack.h \
	metrics/run.c metrics/run.h \
	metrics/seed.h \
	metrics/severity.c metrics/severity.h \
	metrics/agreement/agreement.c metrics/agreement/agreement.h \
	metrics/bootstrap/bootstrap.c metrics/bootstrap/bootstrap.h \
	metrics/bootstrap/draws.h \
	metrics/bootstrap/interval.c metrics/bootstrap/interval.h \
	metrics/bootstrap/rate.c metrics/bootstrap/rate.h \
	metrics/bootstrap/sums.c metrics/bootstrap/sums.h \
	metrics/change/build_terms.c metrics/change/build_terms.h \
	metrics/change/change.c metrics/change/change.h \
	metrics/change/shift.c metrics/change/shift.h \
	metrics/compare/board.c metrics/compare/board.h \
	metrics/compare/board_compare.c \
	metrics/compare/board_data.h \
	metrics/compare/board_rank.c \
	metrics/compare/compare.h \
	metrics/compare/overall.c metrics/compare/overall.h \
	metrics/compare/overall_groups.c metrics/compare/overall_groups.h \
	metrics/compare/pairing.c metrics/compare/pairing.h \
	metrics/compare/profile.c metrics/compare/profile.h \
	metrics/compare/profile_data.h \
	metrics/compare/rank.c metrics/compare/rank.h \
	metrics/compare/shared_method.c metrics/compare/shared_method.h \
	metrics/compare/sufficiency.c metrics/compare/sufficiency.h \
	metrics/compare/trend.c metrics/compare/trend.h \
	metrics/compare/verdict.c metrics/compare/verdict.h \
	metrics/diagnose/inverted.c \
	metrics/diagnose/quick_passes.c \
	metrics/diagnose/strata.c metrics/diagnose/strata.h \
	metrics/diagnose/task_audit.c metrics/diagnose/task_audit.h \
	metrics/diagnose/task_table.h \
	metrics/exposure/by_context.c metrics/exposure/by_context.h \
	metrics/exposure/by_date.c metrics/exposure/by_date.h \
	metrics/measure/assess.c metrics/measure/assess.h \
	metrics/measure/breakdown.h \
	metrics/measure/composite.c metrics/measure/composite.h \
	metrics/measure/confidence_order.c metrics/measure/confidence_order.h \
	metrics/measure/evaluation.c metrics/measure/evaluation.h \
	metrics/measure/grading.c metrics/measure/grading.h \
	metrics/measure/measure.c metrics/measure/measure.h \
	metrics/measure/rates.c \
	metrics/measure/slices.c \
	metrics/measure/task_stats.c \
	metrics/measure/terms.c metrics/measure/terms.h \
	metrics/measure/unmeasured.c metrics/measure/unmeasured.h \
	metrics/plan/plan.c metrics/plan/plan.h \
	metrics/plan/variance.c metrics/plan/variance.h \
	metrics/preference/bradley_terry.c metrics/preference/bradley_terry.h \
	metrics/preference/preferences.c metrics/preference/preferences.h \
	metrics/preference/ranks.c metrics/preference/ranks.h \
	metrics/preference/vote.h \
	metrics/sample/add.c \
	metrics/sample/attribution.c metrics/sample/attribution.h \
	metrics/sample/builder.h \
	metrics/sample/codec.c \
	metrics/sample/data.h \
	metrics/sample/finish.c \
	metrics/sample/name_table.c metrics/sample/name_table.h \
	metrics/sample/pair.c metrics/sample/pair.h \
	metrics/sample/random_labels.c metrics/sample/random_labels.h \
	metrics/sample/sample.c metrics/sample/sample.h \
	metrics/sample/selection.c metrics/sample/selection.h \
	metrics/sample/trajectory.c metrics/sample/trajectory.h \
	metrics/simulate/agents.c \
	metrics/simulate/model.c metrics/simulate/model.h \
	metrics/simulate/simulate.c metrics/simulate/simulate.h \
	metrics/simulate/truth.c
