-- What was said in one version of a run.
CREATE TABLE relix_store.transcripts (
    result_id integer NOT NULL,
    arrival bigint NOT NULL,
    source_id bigint NOT NULL, -- that brought it, which may be later than the run's
    stored_at timestamptz NOT NULL DEFAULT now(),
    -- The JSON of struct run's transcript, as text, which is neither parsed nor grows when it is
    -- stored. NULL once it has expired: the row keeps a log that is read again from restoring it.
    body text,
    PRIMARY KEY (result_id, arrival)
);
CREATE INDEX ON relix_store.transcripts (stored_at) WHERE body IS NOT NULL;
ALTER TABLE relix_store.transcripts ALTER body SET STATISTICS 0;

DO $$ BEGIN
    ALTER TABLE relix_store.transcripts ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- a server that was built without it uses its own, slower method
END $$;

DROP FUNCTION IF EXISTS relix_store.prepare_reader, relix_store.other_readers, relix_store.own_reader;
DROP PROCEDURE IF EXISTS relix_store.create_reader;
