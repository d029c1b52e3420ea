librelix_a_SOURCES += \
	metrics/assess.h metrics/board.h metrics/bootstrap.h metrics/catalog.c \
	metrics/catalog.h metrics/compare.h metrics/estimate.h metrics/method.c \
	metrics/method.h metrics/overall.h metrics/plan.h metrics/profile.h \
	metrics/rank.h metrics/run.c metrics/run.h metrics/sample.h \
	metrics/simulate.h metrics/trend.h
