SELECT create_distributed_table(name, 'result_id', colocate_with => 'relix_store.runs')
FROM unnest('{relix_store.transcripts, relix_store.transcript_openings, relix_shards.changes}'::regclass[]) name;

-- Citus copies the rows, and leaves the coordinator's behind.
SELECT truncate_local_data_after_distributing_table(logicalrelid)
FROM pg_dist_partition JOIN pg_class ON oid = logicalrelid
WHERE relnamespace IN ('relix_store'::regnamespace, 'relix_shards'::regnamespace);
