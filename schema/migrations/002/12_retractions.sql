-- record_retraction numbers them, since a sequence would not give back the number of a dry run.
ALTER TABLE relix_store.retractions ALTER id DROP IDENTITY, ADD annotator text;

CREATE VIEW relix_store.standing_retractions AS
SELECT * FROM relix_store.retractions WHERE restored_at IS NULL AND purged_at IS NULL;

-- The results from which a retraction withdrew runs. The rows outlast an undo and a purge.
CREATE TABLE relix_store.retracted_results (
    retraction_id integer NOT NULL REFERENCES relix_store.retractions ON DELETE CASCADE,
    result_id integer NOT NULL,
    first_received_at timestamptz NOT NULL, -- of the runs that it withdrew
    PRIMARY KEY (retraction_id, result_id)
);

UPDATE relix_store.runs r
SET withdrawn_by = coalesce(
    (SELECT retraction_id FROM relix_store.sources WHERE id = r.source_id),
    (SELECT min(x.id) FROM relix_store.standing_retractions x WHERE x.batch = r.batch))
WHERE is_retracted;

INSERT INTO relix_store.retracted_results (retraction_id, result_id, first_received_at)
SELECT r.withdrawn_by, r.result_id, min(s.received_at)
FROM relix_store.runs r JOIN relix_store.sources s ON s.id = r.source_id
WHERE r.withdrawn_by IS NOT NULL
GROUP BY 1, 2;

DROP FUNCTION IF EXISTS relix_store.open_ingest, relix_store.find_versions, relix_store.close_ingest,
    relix_store.settle_result, relix_store.conclude_retraction, relix_store.retract_sources,
    relix_store.record_retraction, relix_store.purge_sources;
