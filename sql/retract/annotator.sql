SELECT relix_store.retract_annotator(json_populate_record(NULL::relix_store.retractions, $1), $2);
