SELECT bytes FROM relix_store.profiles WHERE id = $1;
