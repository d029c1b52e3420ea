SELECT figures FROM relix_store.rated_benchmarks WHERE benchmark = $1;
