-- The last `relix ingest` of some paths on one host, by which the next one can see that it would
-- change nothing. Any row may be deleted: that only costs a reading.
CREATE TABLE relix_store.finished_ingests (
    paths uuid PRIMARY KEY,      -- a digest, with the host's name
    inputs uuid NOT NULL,        -- a digest of the program, its options and the files' stamps
    siblings json NOT NULL,      -- as in watched_files
    retractions bigint NOT NULL, -- with revisions, what sql/ingest/find_finished.sql counted
    revisions bigint NOT NULL,
    receipt json NOT NULL,       -- that the same ingest would give next
    finished_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON relix_store.finished_ingests (finished_at);
CREATE INDEX ON relix_store.sources (revised) WHERE revised > 0;
