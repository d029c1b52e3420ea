-- $1 is the row of a struct intake_source.
WITH source AS (
    INSERT INTO relix_store.sources (name, format, options, digest, bytes, sender, rejected,
                                     accepted, duplicates, revised)
    SELECT name, format, options, digest, bytes, sender, rejected, $2, $3, $4
    FROM jsonb_populate_record(NULL::relix_store.sources, $1)
    RETURNING id
), rejects AS (
    INSERT INTO relix_store.rejects (source_id, line, field, message)
    SELECT source.id, line, field, message
    FROM source, jsonb_populate_recordset(NULL::relix_store.rejects, $1::jsonb -> 'rejects')
)
SELECT id FROM source;
