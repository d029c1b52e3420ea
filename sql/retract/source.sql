SELECT relix_store.retract_sources(
    json_populate_record(NULL::relix_store.retractions, $1), ARRAY[$2, $3], $4);
