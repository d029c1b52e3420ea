SELECT relix_store.add_annotations($1);
