SELECT relix_store.retract_sources(
    relix_store.find_sources($1, ARRAY[$2, $3]),
    json_populate_record(NULL::relix_store.retractions, $4), $5);
