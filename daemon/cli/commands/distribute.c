#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/store/shards.h"

enum { USUAL_SHARDS = 32, MOST_SHARDS = 4096 };

static void print_layout(const struct invocation *call, const struct shard_layout *layout)
{
    json_auto_t *answer = json_pack("{sI, sI}", "shards", (json_int_t)layout->shards, "workers",
                                    (json_int_t)layout->workers);
    if (call->json)
        print_json(answer);
    else if (!call->quiet)
        print_message("the store %s distributed; shards: %ld, workers: %ld",
                      layout->is_new ? "is now" : "was already", (long)layout->shards,
                      (long)layout->workers);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    size_t shards = USUAL_SHARDS;
    struct shard_layout layout = {0};

    if (!call_count(call, "shards", 1, MOST_SHARDS, &shards, err) || !session_connect(call, err) ||
        !shards_create(call->db, shards, &layout, err))
        return EXIT_TROUBLE;
    if (call_has(call, "shards") && layout.shards != (int64_t)shards) {
        error_set(err, ERR_USAGE,
                  "the store already has %ld shards, and --shards cannot change that",
                  (long)layout.shards);
        return EXIT_TROUBLE;
    }
    print_layout(call, &layout);
    return EXIT_DONE;
}

const struct command command_distribute = {
    .name = "distribute",
    .summary = "spread runs and transcripts over the workers of Citus",
    .description = "Moves each result's runs and transcripts to one worker, in one transaction. "
                   "The database needs the extension citus and at least one worker. Uploads and "
                   "queries wait until it is done. Afterwards every command works as before.",
    .example = "relix distribute --db postgresql://relix@localhost/relix",
    .options =
        (const struct command_option[]){
            {"shards", "N", "how many parts, which limits the number of workers (default: 32)"},
            {0},
        },
    .run = run,
};
