SELECT max(version) FROM relix_store.migrations;
