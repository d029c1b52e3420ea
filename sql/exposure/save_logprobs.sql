INSERT INTO relix_store.logprobs (source_id, benchmark, agent, model, texts)
VALUES ($1, $2, $3, $4, $5);
