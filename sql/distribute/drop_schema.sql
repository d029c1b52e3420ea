DROP SCHEMA relix_shards CASCADE;
