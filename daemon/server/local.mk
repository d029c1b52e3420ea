librelix_a_SOURCES += \
	daemon/server/background.c daemon/server/background.h \
	daemon/server/db_monitor.c daemon/server/db_monitor.h \
	daemon/server/judging.c daemon/server/judging.h \
	daemon/server/log.c daemon/server/log.h \
	daemon/server/publisher.c daemon/server/publisher.h \
	daemon/server/retention.c daemon/server/retention.h \
	daemon/server/server.c daemon/server/server.h \
	daemon/server/server_config.c daemon/server/server_config.h \
	daemon/server/server_stats.c daemon/server/server_stats.h \
	daemon/server/shell_command.c daemon/server/shell_command.h \
	daemon/server/alerts/alerts.c daemon/server/alerts/alerts.h \
	daemon/server/alerts/deliveries.c daemon/server/alerts/deliveries.h \
	daemon/server/alerts/gauges.c daemon/server/alerts/gauges.h \
	daemon/server/alerts/receivers.c daemon/server/alerts/receivers.h \
	daemon/server/alerts/webhook.c daemon/server/alerts/webhook.h \
	daemon/server/http/access.c daemon/server/http/access.h \
	daemon/server/http/body.c daemon/server/http/body.h \
	daemon/server/http/connections.c daemon/server/http/connections.h \
	daemon/server/http/files.c daemon/server/http/files.h \
	daemon/server/http/lingering_close.c daemon/server/http/lingering_close.h \
	daemon/server/http/request.c daemon/server/http/request.h \
	daemon/server/http/response.c daemon/server/http/response.h \
	daemon/server/http/routes.c daemon/server/http/routes.h \
	daemon/server/http/upload.c daemon/server/http/upload.h \
	daemon/server/http/upload_annotations.c \
	daemon/server/http/upload_kinds.h \
	daemon/server/http/upload_runs.c \
	daemon/server/http/upload_traces.c \
	daemon/server/http/workers.c daemon/server/http/workers.h \
	daemon/server/watch/deleted_logs.c daemon/server/watch/deleted_logs.h \
	daemon/server/watch/progress.c daemon/server/watch/progress.h \
	daemon/server/watch/tree.c daemon/server/watch/tree.h \
	daemon/server/watch/watch_reader.c daemon/server/watch/watch_reader.h \
	daemon/server/watch/watcher.c daemon/server/watch/watcher.h
