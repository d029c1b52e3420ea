librelix_a_SOURCES += \
	daemon/server/access.c daemon/server/access.h \
	daemon/server/chore.c daemon/server/chore.h \
	daemon/server/connections.c daemon/server/connections.h \
	daemon/server/farewell.c daemon/server/farewell.h \
	daemon/server/files.c daemon/server/files.h \
	daemon/server/harvest.c daemon/server/harvest.h \
	daemon/server/hook.c daemon/server/hook.h \
	daemon/server/listener.c daemon/server/listener.h \
	daemon/server/log.c daemon/server/log.h \
	daemon/server/monitor.c daemon/server/monitor.h \
	daemon/server/progress.c daemon/server/progress.h \
	daemon/server/publisher.c daemon/server/publisher.h \
	daemon/server/reply.c daemon/server/reply.h \
	daemon/server/retries.c daemon/server/retries.h \
	daemon/server/routes.c daemon/server/routes.h \
	daemon/server/server.c daemon/server/server.h \
	daemon/server/setup.c daemon/server/setup.h \
	daemon/server/tree.c daemon/server/tree.h \
	daemon/server/upload.c daemon/server/upload.h \
	daemon/server/vitals.c daemon/server/vitals.h \
	daemon/server/watcher.c daemon/server/watcher.h \
	daemon/server/workers.c daemon/server/workers.h \
	daemon/store/retraction.c daemon/store/retraction.h \
	daemon/store/status.c daemon/store/status.h \
	daemon/store/tokens.c daemon/store/tokens.h \
	daemon/store/watched.c daemon/store/watched.h

relix_SOURCES += daemon/cli/retract.c daemon/cli/serve.c daemon/cli/status.c daemon/cli/token.c
