librelix_a_SOURCES += \
	daemon/store/address.c daemon/store/address.h \
	daemon/store/conversation.c daemon/store/conversation.h \
	daemon/store/db.c daemon/store/db.h \
	daemon/store/each_result.c daemon/store/each_result.h \
	daemon/store/each_row.c daemon/store/each_row.h \
	daemon/store/intake.c daemon/store/intake.h \
	daemon/store/migrate.c daemon/store/migrate.h \
	daemon/store/retraction.c daemon/store/retraction.h \
	daemon/store/row.c daemon/store/row.h \
	daemon/store/runs.c daemon/store/runs.h \
	daemon/store/shards.c daemon/store/shards.h \
	daemon/store/status.c daemon/store/status.h \
	daemon/store/store.c daemon/store/store.h \
	daemon/store/tokens.c daemon/store/tokens.h \
	daemon/store/transcripts.c daemon/store/transcripts.h \
	daemon/store/unlisted.c daemon/store/unlisted.h \
	daemon/store/watched.c daemon/store/watched.h \
	daemon/store/wire.c daemon/store/wire.h \
	daemon/store/annotations/annotations.c daemon/store/annotations/annotations.h \
	daemon/store/annotations/credits.c daemon/store/annotations/credits.h \
	daemon/store/annotations/judging.c daemon/store/annotations/judging.h \
	daemon/store/annotations/labellings.c daemon/store/annotations/labellings.h \
	daemon/store/annotations/row_writer.c daemon/store/annotations/row_writer.h \
	daemon/store/annotations/upload.c daemon/store/annotations/upload.h \
	daemon/store/cluster/cache.c daemon/store/cluster/cache.h \
	daemon/store/cluster/cleanup.c daemon/store/cluster/cleanup.h \
	daemon/store/cluster/cluster.c daemon/store/cluster/cluster.h \
	daemon/store/cluster/postgres.c daemon/store/cluster/postgres.h \
	daemon/store/ingest/commit.c daemon/store/ingest/commit.h \
	daemon/store/ingest/commit_copy.c \
	daemon/store/ingest/commit_former.c \
	daemon/store/ingest/commit_open.c \
	daemon/store/ingest/commit_settle.c \
	daemon/store/ingest/commit_steps.h \
	daemon/store/ingest/commit_transcripts.c \
	daemon/store/ingest/committer.c daemon/store/ingest/committer.h \
	daemon/store/ingest/counts.c daemon/store/ingest/counts.h \
	daemon/store/ingest/finished.c daemon/store/ingest/finished.h \
	daemon/store/ingest/ingest.c daemon/store/ingest/ingest.h \
	daemon/store/ingest/locked_jobs.c daemon/store/ingest/locked_jobs.h \
	daemon/store/ingest/receipt.c daemon/store/ingest/receipt.h \
	daemon/store/ingest/run_buffer.c daemon/store/ingest/run_buffer.h \
	daemon/store/ingest/spans.c daemon/store/ingest/spans.h \
	daemon/store/ingest/version_index.c daemon/store/ingest/version_index.h \
	daemon/store/ingest/write_check.c daemon/store/ingest/write_check.h \
	daemon/store/votes/upload.c daemon/store/votes/upload.h
