librelix_a_SOURCES += \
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
	daemon/analysis/decide/requirement.c daemon/analysis/decide/requirement.h

relix_SOURCES += \
	daemon/cli/agent.c \
	daemon/cli/compare.c \
	daemon/cli/decision.c daemon/cli/decision.h \
	daemon/cli/explain.c \
	daemon/cli/gate.c daemon/cli/gate_output.c daemon/cli/gate_output.h \
	daemon/cli/plan.c

policiesdir = $(docdir)/examples
dist_policies_DATA = examples/policies.conf

check_PROGRAMS += tests/tools/peeking-study
tests_tools_peeking_study_SOURCES = tests/tools/peeking_study.c

.PHONY: peeking-study
peeking-study: tests/tools/peeking-study$(EXEEXT)
	tests/tools/peeking-study
