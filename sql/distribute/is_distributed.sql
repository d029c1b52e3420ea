SELECT to_json(to_regnamespace('relix_shards') IS NOT NULL);
