librelix_a_SOURCES += \
	daemon/publish/benchmark_files.c daemon/publish/benchmark_files.h \
	daemon/publish/csv.c daemon/publish/csv.h \
	daemon/publish/figure.c daemon/publish/figure.h \
	daemon/publish/format.c daemon/publish/format.h \
	daemon/publish/manifest.c daemon/publish/manifest.h \
	daemon/publish/renderer.c daemon/publish/renderer.h \
	daemon/publish/site.c daemon/publish/site.h \
	daemon/publish/slug.c daemon/publish/slug.h \
	daemon/publish/writer.c daemon/publish/writer.h \
	daemon/publish/charts/agents.c daemon/publish/charts/agents.h \
	daemon/publish/charts/axis.c daemon/publish/charts/axis.h \
	daemon/publish/charts/chart.c daemon/publish/charts/chart.h \
	daemon/publish/charts/labels.c daemon/publish/charts/labels.h \
	daemon/publish/charts/result.c daemon/publish/charts/result.h \
	daemon/publish/export/eee.c daemon/publish/export/eee.h \
	daemon/publish/export/hf.c daemon/publish/export/hf.h \
	daemon/publish/export/records.c daemon/publish/export/records.h \
	daemon/publish/pages/benchmark.c \
	daemon/publish/pages/feed.c daemon/publish/pages/feed.h \
	daemon/publish/pages/front.c \
	daemon/publish/pages/grid.c daemon/publish/pages/grid.h \
	daemon/publish/pages/leaderboard.c daemon/publish/pages/leaderboard.h \
	daemon/publish/pages/method.c \
	daemon/publish/pages/pages.c daemon/publish/pages/pages.h \
	daemon/publish/pages/pair.c \
	daemon/publish/pages/result.c \
	daemon/publish/pages/scorecard.c daemon/publish/pages/scorecard.h \
	daemon/publish/pages/slices.c daemon/publish/pages/slices.h \
	daemon/publish/template/node.h \
	daemon/publish/template/parse.c \
	daemon/publish/template/render.c \
	daemon/publish/template/template.h
