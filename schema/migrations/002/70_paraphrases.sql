-- Prompts as a model reworded them for `relix run`, so that all agents meet the same ones.
CREATE TABLE relix_store.paraphrases (
    question uuid PRIMARY KEY, -- a digest of the model's name, the style and the prompt
    wording text               -- NULL when the model gave no faithful one
);
