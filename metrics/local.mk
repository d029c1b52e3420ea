# Lets the compiler vectorise the loops over replicates. It starts no threads.
AM_CFLAGS += -fopenmp-simd

librelix_a_SOURCES += \
	metrics/assess.c metrics/assess.h metrics/board.c metrics/board.h metrics/bootstrap.c \
	metrics/bootstrap.h metrics/breakdown.h metrics/catalog.c metrics/catalog.h \
	metrics/compare.h metrics/draws.h metrics/estimate.h metrics/evaluation.c \
	metrics/evaluation.h metrics/evidence.c metrics/evidence.h metrics/interval.c \
	metrics/interval.h metrics/ladder.c metrics/ladder.h metrics/lexicon.c \
	metrics/lexicon.h metrics/measure.c metrics/measure.h metrics/method.c metrics/method.h \
	metrics/overall.c metrics/overall.h metrics/pack.c metrics/pack.h metrics/pairing.c \
	metrics/pairing.h metrics/plan.c metrics/plan.h metrics/profile.c metrics/profile.h \
	metrics/profile_data.h metrics/rank.c metrics/rank.h metrics/rates.c metrics/recipe.c \
	metrics/recipe.h metrics/run.c metrics/run.h metrics/sample.c metrics/sample.h \
	metrics/sample_add.c metrics/sample_codec.c metrics/sample_data.h \
	metrics/sample_draft.h metrics/sample_finish.c metrics/scope.c metrics/scope.h \
	metrics/seed.h metrics/sim_agents.c metrics/sim_model.c metrics/sim_model.h \
	metrics/sim_truth.c metrics/simulate.c metrics/simulate.h metrics/slices.c \
	metrics/tally.c metrics/tally.h metrics/task_stats.c metrics/terms.c metrics/terms.h \
	metrics/trajectory.c metrics/trajectory.h metrics/trend.c metrics/trend.h \
	metrics/unmeasured.c metrics/unmeasured.h metrics/variance.c metrics/variance.h

METRICS_KIT = tests/unit/metrics_kit.c tests/unit/metrics_kit.h
COVERAGE_STUDY = tests/coverage/study.c tests/coverage/study.h
check_PROGRAMS += tests/unit/metrics_board
tests_unit_metrics_board_SOURCES = tests/unit/metrics_board.c $(METRICS_KIT)
tests_unit_metrics_board_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_extras
tests_unit_metrics_extras_SOURCES = tests/unit/metrics_extras.c $(METRICS_KIT)
tests_unit_metrics_extras_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_index
tests_unit_metrics_index_SOURCES = tests/unit/metrics_index.c $(METRICS_KIT)
tests_unit_metrics_index_LDADD = $(LDADD_UNIT)
check_PROGRAMS += tests/unit/metrics_intervals
tests_unit_metrics_intervals_SOURCES = tests/unit/metrics_intervals.c $(METRICS_KIT) $(COVERAGE_STUDY)
tests_unit_metrics_intervals_LDADD = $(LDADD_UNIT)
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
tests_coverage_coverage_study_SOURCES = tests/coverage/main.c $(COVERAGE_STUDY)
CLEANFILES += tests/coverage/coverage-study

coverage-study: tests/coverage/coverage-study
	tests/coverage/coverage-study
.PHONY: coverage-study
