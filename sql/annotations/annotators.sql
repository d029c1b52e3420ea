SELECT id, name, method FROM relix_store.annotators_if_annotated($1, $2);
