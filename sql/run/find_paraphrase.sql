SELECT wording FROM relix_store.paraphrases WHERE question = $1;
