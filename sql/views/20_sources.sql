-- Where runs came from, and what was refused or withdrawn.

CREATE OR REPLACE VIEW relix.sources AS
SELECT s.id AS source_id, s.name AS source, s.format, s.digest, s.bytes, s.sender, s.received_at,
       s.accepted, s.duplicates, s.revised, s.rejected, s.options,
       s.retraction_id IS NOT NULL AS is_retracted, s.retraction_id, s.transcripts
FROM relix_store.sources s;

CALL relix_store.describe('relix.sources',
    'One row for each reading of a file, upload or stream. '
    'A reading that only repeats another of the same name is not listed twice.',
    'source_id', 'Numbers the reading.',
    'source', 'The name of the file, upload or stream.',
    'format', 'The log format that it was read as.',
    'digest', 'A digest of its content; NULL until it has been read to its end.',
    'bytes', 'Its size.',
    'sender', 'Who sent it, such as the name of a token.',
    'accepted', 'How many of its runs were new.',
    'duplicates', 'How many of its runs were already stored.',
    'revised', 'How many of its runs were new versions of stored ones.',
    'rejected', 'How many of its records were rejected.',
    'options', 'The reading options.',
    'is_retracted', 'Whether it is withdrawn from the metrics.',
    'retraction_id', 'Joins to retractions.',
    'transcripts', 'How many transcripts it added.');

CREATE OR REPLACE VIEW relix.rejects AS
SELECT s.name AS source, nullif(r.line, 0) AS line, r.field, r.message, s.received_at, s.sender,
       r.source_id
FROM relix_store.rejects r JOIN relix_store.sources s ON s.id = r.source_id;

CALL relix_store.describe('relix.rejects',
    'One row for each record or source that was rejected.',
    'line', 'The line on which the record starts; NULL for the source as a whole.',
    'field', 'The field at fault, if one is.',
    'message', 'The cause.',
    'sender', 'Who sent the source.');

CREATE OR REPLACE VIEW relix.retractions AS
SELECT id AS retraction_id, source, batch, agent, benchmark, reason,
       made_by, made_at, restored_by, restored_at, purged_at, annotator
FROM relix_store.retractions;

CALL relix_store.describe('relix.retractions',
    'One row for each use of relix retract.',
    'retraction_id', 'Numbers the retraction.',
    'source', 'The source that was withdrawn, as the operator named it.',
    'batch', 'The batch that was withdrawn.',
    'agent', 'The agent that it was limited to, as the operator named it.',
    'benchmark', 'The benchmark that it was limited to, as the operator named it.',
    'reason', 'The reason given.',
    'made_by', 'Who made it.',
    'made_at', 'When it was made.',
    'restored_by', 'Who took it back.',
    'restored_at', 'When it was taken back; NULL while it stands.',
    'purged_at', 'When its runs were deleted; NULL while they are kept.',
    'annotator', 'The annotator whose annotations were withdrawn.');
