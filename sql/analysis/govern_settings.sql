SELECT relix_store.govern_settings($1, $2, $3, $4, $5::bigint * interval '1 microsecond');
