SELECT relix_store.retract_batch(json_populate_record(NULL::relix_store.retractions, $1), $2);
