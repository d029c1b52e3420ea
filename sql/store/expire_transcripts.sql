SELECT relix_store.expire_transcripts(now() - $1::float8 * interval '1 day');
