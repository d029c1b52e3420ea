librelix_a_SOURCES += \
	daemon/analysis/across.c daemon/analysis/across.h \
	daemon/analysis/decide/agents.c daemon/analysis/decide/agents.h \
	daemon/analysis/decide/compare.c \
	daemon/analysis/decide/contrast.c daemon/analysis/decide/contrast.h \
	daemon/analysis/decide/decide.h \
	daemon/analysis/decide/dossier.c daemon/analysis/decide/dossier.h \
	daemon/analysis/decide/doubt.c daemon/analysis/decide/doubt.h \
	daemon/analysis/decide/explain.c \
	daemon/analysis/decide/gate.c \
	daemon/analysis/decide/inquiry.c daemon/analysis/decide/inquiry.h \
	daemon/analysis/decide/names.c daemon/analysis/decide/names.h \
	daemon/analysis/decide/plan.c \
	daemon/analysis/decide/policy.c daemon/analysis/decide/policy.h \
	daemon/analysis/decide/pool.c daemon/analysis/decide/pool.h \
	daemon/analysis/decide/requirement.c daemon/analysis/decide/requirement.h \
	daemon/analysis/describe.c daemon/analysis/describe.h \
	daemon/analysis/describe_detail.c \
	daemon/analysis/evidence.c daemon/analysis/evidence.h \
	daemon/analysis/field.c daemon/analysis/field.h \
	daemon/analysis/outlook.c daemon/analysis/outlook.h \
	daemon/analysis/preview.c \
	daemon/analysis/reduce.c daemon/analysis/reduce.h \
	daemon/analysis/refresh.c daemon/analysis/refresh.h \
	daemon/analysis/releases.c daemon/analysis/releases.h \
	daemon/analysis/rules.c daemon/analysis/rules.h \
	daemon/analysis/rules_store.c \
	daemon/analysis/scope.h \
	daemon/analysis/snapshot.c daemon/analysis/snapshot.h \
	daemon/analysis/snapshot_parts.h \
	daemon/analysis/standings.c daemon/analysis/standings.h \
	daemon/analysis/step_board.c \
	daemon/analysis/step_sample.c \
	daemon/analysis/step_snapshot.c \
	daemon/analysis/steps.h \
	daemon/analysis/trajectories.c daemon/analysis/trajectories.h
