UPDATE relix_store.board_details SET exposures = $2::relix_store.exposures WHERE board_id = $1;
