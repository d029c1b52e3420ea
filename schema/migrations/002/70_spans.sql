-- The spans of OpenTelemetry traces, reduced to what a run needs. They wait here for their root,
-- and stay after it so that a late or repeated span is joined with all the others.
CREATE TABLE relix_store.spans (
    trace uuid NOT NULL, -- the digest of its id, the reading options and a token's benchmark
    id text COLLATE "C" NOT NULL,
    source_id bigint NOT NULL REFERENCES relix_store.sources ON DELETE CASCADE,
    received_at timestamptz NOT NULL DEFAULT now(),
    run uuid,             -- the identity of the trace's run; NULL while it has none
    fields json NOT NULL, -- see daemon/logs/formats/otlp/otlp.h
    messages json,        -- only under the reading option `transcripts`
    PRIMARY KEY (trace, id, source_id)
);
CREATE INDEX ON relix_store.spans (source_id);
CREATE INDEX ON relix_store.spans (run);
CREATE INDEX ON relix_store.spans (received_at) WHERE messages IS NOT NULL;
