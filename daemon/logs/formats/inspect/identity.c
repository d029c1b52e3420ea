/* Which task and which run an Inspect sample is. */
#include <string.h>
#include <xxhash.h>

#include "daemon/logs/formats/inspect/inspect.h"
#include "daemon/logs/formats/paths.h"
#include "daemon/logs/record/pattern.h"

enum { FEWEST_POSITIONS = 3, SHORT_UUID_LENGTH = 22, UUID_BYTES = 16 };

/* As Python's shortuuid makes one of a name: a version 5 UUID, in base 57. */
static char *short_uuid_of(const char *name)
{
    static const char digits[] = "23456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
    static const guchar dns_namespace[UUID_BYTES] = {0x6b, 0xa7, 0xb8, 0x10, 0x9d, 0xad,
                                                     0x11, 0xd1, 0x80, 0xb4, 0x00, 0xc0,
                                                     0x4f, 0xd4, 0x30, 0xc8};
    g_autoptr(GChecksum) sha1 = g_checksum_new(G_CHECKSUM_SHA1);
    char *text = g_malloc0(SHORT_UUID_LENGTH + 1);
    guint8 uuid[20];

    g_checksum_update(sha1, dns_namespace, UUID_BYTES);
    g_checksum_update(sha1, (const guchar *)name, -1);
    g_checksum_get_digest(sha1, uuid, &(gsize){sizeof uuid});
    uuid[6] = (uuid[6] & 0x0f) | 0x50;
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
    for (int place = SHORT_UUID_LENGTH - 1; place >= 0; place--) {
        unsigned rest = 0;
        for (int i = 0; i < UUID_BYTES; i++) {
            rest = rest << 8 | uuid[i];
            uuid[i] = rest / strlen(digits);
            rest %= strlen(digits);
        }
        text[place] = digits[rest];
    }
    return text;
}

/* A shard lies at <name>.shards/<number>/, and Inspect takes the merged log's task_id from <name>:
 * from its end if it is a log's usual name, and else by a digest. */
static char *merged_id_of(const char *path, const json_t *header)
{
    static struct pattern shard = {"/([^/]+)\\.shards/\\d+/[^/]+$"};
    static struct pattern usual = {"^\\d{4}-\\d\\d-\\d\\dT[^_]+_([^_]+)_([^_]+)$"};
    g_auto(GStrv) place = path ? pattern_groups(&shard, path) : NULL;

    if (!place)
        return NULL;
    g_auto(GStrv) parts = pattern_groups(&usual, place[1]);
    g_autofree char *task = g_strdelimit(path_name(pick_text(header, "eval.task"), 0), "_:+", '-');
    return parts && g_str_equal(parts[1], task) ? g_strdup(parts[2]) : short_uuid_of(place[1]);
}

/* Inspect numbers samples that have no id after they were shuffled. Ids of their own would not
 * then be in order. */
static bool are_positions(const json_t *dataset)
{
    const json_t *ids = pick(dataset, "sample_ids");
    double first = number_or(json_array_get(ids, 0), NAN);
    size_t count = 0;

    while (number_or(json_array_get(ids, count), NAN) == first + (double)count)
        count++;
    return json_is_true(pick(dataset, "shuffled")) && count == json_array_size(ids) &&
           count >= FEWEST_POSITIONS;
}

void inspect_identity_init(struct inspect_identity *identity, struct reading *reading,
                           const json_t *header)
{
    *identity =
        (struct inspect_identity){merged_id_of(reading->path, header),
                                  are_positions(pick(header, "eval.dataset")), json_object()};
    if (identity->ids_are_positions && !g_hash_table_contains(reading->options->fields, "task"))
        reading_notice(reading, "an Inspect log numbers its samples after shuffling them, so its "
                                "tasks are named by a digest of their input; give the samples ids");
    if (pick(header, "eval.shards") && !reading->path)
        reading_notice(reading, "this Inspect log was merged from shards; send either it or them, "
                                "since outside their directory they count as other runs");
}

void inspect_identity_clear(struct inspect_identity *identity)
{
    g_free(identity->merged_id);
    json_decref(identity->questions);
}

static char *digest_of_text(const char *text)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", (guint64)XXH3_64bits(text, strlen(text)));
}

/* The input is text, or messages whose random ids the shape leaves out. */
static void put_task(const struct inspect_identity *identity, const json_t *sample, json_t *run)
{
    g_autofree char *input = pick(sample, "input") ? json_to_text(pick(sample, "input")) : NULL;

    put(run, "task", pick(sample, "id"));
    if (!input)
        return;
    g_autofree char *question = digest_of_text(input);
    g_autofree char *whole = g_strconcat(question, pick_text(sample, "target#") ?: "",
                                         pick_text(sample, "choices#"), NULL);
    g_autofree char *digest = digest_of_text(whole);

    if (identity->ids_are_positions) {
        keep_as_former(run, "task");
        put_format(run, "task", "input-%.12s", question);
    }
    tell_questions_apart(run, identity->questions, digest);
    put_text(run, "question", question);
}

/* A retry keeps the task_id, and so revises the attempt that it replaces. Writers that give
 * samples no uuid may use one task_id for unrelated logs. */
void inspect_put_identity(const struct inspect_identity *identity, const json_t *header,
                          const json_t *sample, json_t *run)
{
    g_autofree char *task_id = pick_label(header, "eval.task_id");
    g_autofree char *run_id = pick_label(header, "eval.run_id");
    g_autofree char *epoch = pick_label(sample, "epoch"), *position = pick_label(sample, "id");

    put_task(identity, sample, run);
    put(run, "trial", pick(sample, "epoch"));
    if (*task_id && pick(sample, "uuid"))
        put_format(run, "id", "%s:%s", task_id, epoch);
    else if (*task_id || *run_id)
        put_format(run, "id", "%s:%s:%s", task_id, run_id, epoch);
    if (identity->merged_id) {
        keep_as_former(run, "id");
        keep_as_former(run, "batch");
        put_format(run, "id", "%s:%s", identity->merged_id, epoch);
        put_text(run, "batch", identity->merged_id);
    }
    if (identity->ids_are_positions && pick(run, "id")) { /* two samples may be one question */
        keep_as_former(run, "id");
        put_format(run, "id", "%s:%s", pick_text(run, "id"), position);
    }
}
