SELECT to_json(relix_store.prepare_reader($1, $2));
