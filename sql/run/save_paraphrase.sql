INSERT INTO relix_store.paraphrases (question, wording) VALUES ($1, $2) ON CONFLICT DO NOTHING;
