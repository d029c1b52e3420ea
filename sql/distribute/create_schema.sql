CREATE SCHEMA relix_shards;
COMMENT ON SCHEMA relix_shards IS 'What relix needs in a store that Citus distributes.';

-- See sql/shards/10_commits.sql.
CREATE TABLE relix_shards.changes (
    result_id integer PRIMARY KEY,
    changes bigint NOT NULL
) WITH (fillfactor = 50);
INSERT INTO relix_shards.changes SELECT id, changes FROM relix_store.results;
