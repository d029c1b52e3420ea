SELECT relix_store.event_row(e) FROM relix_store.events e WHERE number = $1;
