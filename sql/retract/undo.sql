SELECT relix_store.undo_retraction($1, $2);
