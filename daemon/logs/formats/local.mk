librelix_a_SOURCES += \
	daemon/logs/formats/atif.c \
	daemon/logs/formats/atif.h \
	daemon/logs/formats/eee.c \
	daemon/logs/formats/gaia2.c \
	daemon/logs/formats/gaia2.h \
	daemon/logs/formats/gaia2_cli.c \
	daemon/logs/formats/gaia2_run.c \
	daemon/logs/formats/harbor.c \
	daemon/logs/formats/harness.c \
	daemon/logs/formats/harness.h \
	daemon/logs/formats/healthbench.c \
	daemon/logs/formats/inspect.c \
	daemon/logs/formats/inspect.h \
	daemon/logs/formats/inspect_header.c \
	daemon/logs/formats/inspect_score.c \
	daemon/logs/formats/nemo_evaluator.c \
	daemon/logs/formats/nemo_gym.c
