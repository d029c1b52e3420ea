SELECT max(id) FROM relix_store.snapshots;
