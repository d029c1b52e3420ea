SELECT document -> 'benchmark' -> $1::text FROM relix_store.settings;
