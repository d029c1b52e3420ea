librelix_a_SOURCES += \
	daemon/publish/benchmark_files.c daemon/publish/benchmark_files.h \
	daemon/publish/renderer.c daemon/publish/renderer.h \
	daemon/publish/site.c daemon/publish/site.h \
	daemon/publish/slug.c daemon/publish/slug.h \
	daemon/publish/charts/agents.c daemon/publish/charts/agents.h \
	daemon/publish/charts/axis.c daemon/publish/charts/axis.h \
	daemon/publish/charts/builds.c daemon/publish/charts/builds.h \
	daemon/publish/charts/chart.c daemon/publish/charts/chart.h \
	daemon/publish/charts/labels.c daemon/publish/charts/labels.h \
	daemon/publish/charts/result.c daemon/publish/charts/result.h \
	daemon/publish/data/card_document.c \
	daemon/publish/data/csv.c daemon/publish/data/csv.h \
	daemon/publish/data/describe.c daemon/publish/data/describe.h \
	daemon/publish/data/describe_builds.c daemon/publish/data/describe_builds.h \
	daemon/publish/data/describe_diagnosis.c daemon/publish/data/describe_diagnosis.h \
	daemon/publish/data/describe_exposure.c daemon/publish/data/describe_exposure.h \
	daemon/publish/data/describe_preferences.c daemon/publish/data/describe_preferences.h \
	daemon/publish/data/describe_run.c daemon/publish/data/describe_run.h \
	daemon/publish/data/documents.c daemon/publish/data/documents.h \
	daemon/publish/data/task_columns.c daemon/publish/data/task_columns.h \
	daemon/publish/export/eee.c daemon/publish/export/eee.h \
	daemon/publish/export/hf.c daemon/publish/export/hf.h \
	daemon/publish/export/records.c daemon/publish/export/records.h \
	daemon/publish/files/manifest.c daemon/publish/files/manifest.h \
	daemon/publish/files/writer.c daemon/publish/files/writer.h \
	daemon/publish/pages/agents.c \
	daemon/publish/pages/benchmark.c \
	daemon/publish/pages/feed.c \
	daemon/publish/pages/front.c \
	daemon/publish/pages/method.c \
	daemon/publish/pages/missing.c daemon/publish/pages/missing.h \
	daemon/publish/pages/pages.h \
	daemon/publish/pages/pair.c \
	daemon/publish/pages/result.c \
	daemon/publish/pages/runs.c \
	daemon/publish/pages/task.c daemon/publish/pages/task.h \
	daemon/publish/template/format.c daemon/publish/template/format.h \
	daemon/publish/template/node.h \
	daemon/publish/template/parse.c \
	daemon/publish/template/render.c \
	daemon/publish/template/template.h \
	daemon/publish/views/badge.c daemon/publish/views/badge.h \
	daemon/publish/views/builds.c daemon/publish/views/builds.h \
	daemon/publish/views/captions.c daemon/publish/views/captions.h \
	daemon/publish/views/contest.c daemon/publish/views/contest.h \
	daemon/publish/views/diagnosis.c daemon/publish/views/diagnosis.h \
	daemon/publish/views/events.c daemon/publish/views/events.h \
	daemon/publish/views/exposure.c daemon/publish/views/exposure.h \
	daemon/publish/views/figure.c daemon/publish/views/figure.h \
	daemon/publish/views/grid.c daemon/publish/views/grid.h \
	daemon/publish/views/leaderboard.c daemon/publish/views/leaderboard.h \
	daemon/publish/views/opening.c daemon/publish/views/opening.h \
	daemon/publish/views/overall.c daemon/publish/views/overall.h \
	daemon/publish/views/preferences.c daemon/publish/views/preferences.h \
	daemon/publish/views/scorecard.c daemon/publish/views/scorecard.h \
	daemon/publish/views/slices.c daemon/publish/views/slices.h
