INSERT INTO relix_store.alert_receivers VALUES ($1, now() - $2::bigint * interval '1 microsecond')
ON CONFLICT DO NOTHING;
