-- $1 is the number of shards. All the rows of a result come to lie on one worker.
SELECT create_distributed_table('relix_store.runs', 'result_id', shard_count => $1);
