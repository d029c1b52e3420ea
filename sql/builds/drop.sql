DELETE FROM relix_store.builds WHERE benchmark = $1 AND agent = $2 AND name = $3;
