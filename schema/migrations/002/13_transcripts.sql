-- What was said in one version of a run: the JSON of struct run's transcript, as text, which is
-- neither parsed nor grows when it is stored. The view whole_transcripts joins its two parts.
CREATE TABLE relix_store.transcripts (
    result_id integer NOT NULL,
    arrival bigint NOT NULL,
    source_id bigint NOT NULL, -- that brought it, which may be later than the run's
    stored_at timestamptz NOT NULL DEFAULT now(),
    opening_id bigint,         -- NULL: `rest` is all of the text
    -- NULL once it has expired: the row keeps a log that is read again from restoring it.
    rest text,
    signs text, -- see daemon/analysis/diagnose/signs.h; NULL until a refresh has read the text
    PRIMARY KEY (result_id, arrival)
);
CREATE INDEX ON relix_store.transcripts (stored_at) WHERE rest IS NOT NULL;
CREATE INDEX ON relix_store.transcripts (result_id, opening_id) WHERE opening_id IS NOT NULL;
ALTER TABLE relix_store.transcripts ALTER rest SET STATISTICS 0;

-- The text of a transcript up to the end of a long first message. That is mostly a system prompt,
-- which all the runs of a result repeat. A row lasts as long as a transcript points at it.
CREATE TABLE relix_store.transcript_openings (
    result_id integer NOT NULL,
    id bigint NOT NULL, -- a digest of the text
    body text NOT NULL,
    PRIMARY KEY (result_id, id)
);
ALTER TABLE relix_store.transcript_openings ALTER body SET STATISTICS 0;

DO $$ BEGIN
    ALTER TABLE relix_store.transcripts ALTER rest SET COMPRESSION lz4;
    ALTER TABLE relix_store.transcript_openings ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- a server that was built without it uses its own, slower method
END $$;

DROP FUNCTION IF EXISTS relix_store.prepare_reader, relix_store.other_readers, relix_store.own_reader;
DROP PROCEDURE IF EXISTS relix_store.create_reader;
