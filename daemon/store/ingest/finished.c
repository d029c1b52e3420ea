#include "daemon/store/ingest/finished.h"

#include "embedded.h"

static char *digest_paths(char *const *paths)
{
    g_autoptr(GString) all = g_string_new(g_get_host_name());

    for (; *paths; paths++) {
        g_autofree char *absolute = g_canonicalize_filename(*paths, NULL);
        g_string_append(g_string_append_c(all, '\0'), absolute);
    }
    return digest_to_text(digest_of(all->str, all->len));
}

/* Another build of the program may read the same files otherwise. */
static char *digest_inputs(const struct ingest_options *options, struct inventory *inventory)
{
    struct stamp program = stamp_of("/proc/self/exe");
    g_autofree char *listed = digest_to_text(inventory->listed);
    json_auto_t *inputs = json_pack("[sss?o]", program.text, listed, options->sender,
                                    read_options_describe(options->reading));

    inventory->is_doubtful |= !*program.text;
    return digest_json_uuid(inputs);
}

bool finished_ingest_find(PGconn *db, struct finished_ingest *finished, struct error *err)
{
    g_autofree char *paths = digest_paths(finished->paths);

    finished->found = db_json(db, sql_ingest_find_finished, DB_ARGS(paths), err);
    return finished->found != NULL;
}

struct receipt *finished_ingest_receipt(const struct finished_ingest *finished)
{
    const json_t *last = json_object_get(finished->found, "last");
    g_auto(Inventory) inventory = inventory_new();

    if (!json_is_object(last))
        return NULL;
    for (char *const *path = finished->paths; *path; path++)
        logs_list_path(*path, &inventory);
    g_autofree char *inputs = digest_inputs(finished->options, &inventory);
    bool is_unchanged = !inventory.is_doubtful && json_says(last, "inputs", inputs) &&
                        inventory_siblings_are_unchanged(json_object_get(last, "siblings"));
    return is_unchanged ? receipt_from_json(json_object_get(last, "receipt")) : NULL;
}

bool finished_ingest_record(PGconn *db, const struct finished_ingest *finished,
                            const struct receipt *receipt, struct error *err)
{
    struct inventory *inventory = finished->options->inventory;
    g_autofree char *inputs = digest_inputs(finished->options, inventory);
    bool is_sure = !inventory->is_doubtful && !finished->options->replace;
    g_autoptr(Receipt) next = is_sure ? receipt_of_repeat(receipt) : NULL;

    if (!next)
        return true;
    json_auto_t *described = receipt_to_json(next);
    g_autofree char *paths = digest_paths(finished->paths), *text = json_to_text(described);
    g_autofree char *siblings = json_to_text(inventory->siblings);
    size_t retractions = json_count_at(finished->found, "retractions");
    size_t revisions = json_count_at(finished->found, "revisions") + receipt->counts.revised;
    return db_run(
        db, sql_ingest_record_finished,
        DB_ARGS(paths, inputs, siblings, DB_INTEGER(retractions), DB_INTEGER(revisions), text),
        err);
}
