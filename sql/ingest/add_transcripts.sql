SELECT * FROM relix_store.add_transcripts($1, $2, $3, $4, $5, $6, $7);
