UPDATE relix_store.settings SET governed_until = NULL WHERE daemon_config = $1;
