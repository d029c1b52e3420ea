#include "daemon/analysis/diagnose/marked_runs.h"

#include <inttypes.h>
#include <string.h>

#include "metrics/order.h"
#include "metrics/seed.h"

struct example {
    double seconds;
    struct run_origin origin;
};

struct open_group {
    struct run_group group;
    struct example failing, passing; /* the quickest of each */
};

struct run_marker {
    GHashTable *groups; /* a set */
    struct marked_runs marked;
    struct arena *arena;
};

int run_groups_compare(const void *one, const void *other)
{
    const struct run_group *a = one, *b = other;
    return COMPARE(a->kind, b->kind) ?: strcmp(a->task, b->task) ?: g_strcmp0(a->label, b->label);
}

static guint hash_group(const void *item)
{
    const struct run_group *group = item;
    return group->kind + g_str_hash(group->task) + g_str_hash(group->label ?: "");
}

static gboolean groups_are_equal(const void *one, const void *other)
{
    return run_groups_compare(one, other) == 0;
}

struct run_marker *run_marker_new(struct arena *arena)
{
    struct run_marker *marker = g_new(struct run_marker, 1);
    *marker = (struct run_marker){g_hash_table_new_full(hash_group, groups_are_equal, g_free, NULL),
                                  .arena = arena};
    return marker;
}

static void mark(struct run_marker *marker, enum finding_kind kind, const char *label,
                 const struct run *run, struct example example)
{
    struct open_group key = {{kind, run->task, label}};
    struct open_group *open = g_hash_table_lookup(marker->groups, &key);

    if (!open) {
        key.group.task = arena_text(marker->arena, run->task);
        key.group.label = arena_text(marker->arena, label);
        g_hash_table_add(marker->groups, open = g_memdup2(&key, sizeof key));
    }
    size_t *count = run->success ? &open->group.passing : &open->group.failing;
    struct example *kept = run->success ? &open->passing : &open->failing;
    int order = COMPARE(example.seconds, kept->seconds)
                    ?: memcmp(&example.origin.identity, &kept->origin.identity,
                              sizeof example.origin.identity);
    if ((*count)++ == 0 || order < 0)
        *kept = example;
}

/* It only talked, thought, handed over or said that it was done. */
static bool is_idle(const struct run *run)
{
    static const char *const idle[] = {
        "respond", "think",        "send_message_to_user", "done", "stop", "finish",
        "submit",  "final_answer", "mark_task_complete",   NULL};

    for (size_t i = 0; i < run->action_count; i++) {
        const char *name = run->actions[i].name;
        if (!g_strv_contains(idle, name) && !action_hands_over(name))
            return false;
    }
    return true;
}

/* 0 when it is not known. */
static double seconds_of(const struct run *run)
{
    for (size_t i = 0; i < run->resource_count; i++) {
        if (g_str_equal(run->resources[i].name, "seconds"))
            return run->resources[i].amount;
    }
    return 0;
}

/* A log may keep fewer messages than actions, so both must be the same. */
static void mark_transcript(struct run_marker *marker, const char *messages_digest,
                            const struct run *run, struct example example)
{
    uint64_t digest = seed_with_text(0, messages_digest);
    char label[17];

    for (size_t i = 0; i < run->action_count; i++)
        digest = seed_with_text(digest + run->actions[i].failed, run->actions[i].name);
    snprintf(label, sizeof label, "%016" PRIx64, digest);
    mark(marker, FINDING_INCONSISTENT_GRADE, label, run, example);
}

void run_marker_add(struct run_marker *marker, const struct run *run, struct run_origin origin,
                    struct run_causes causes)
{
    if (run->condition != CONDITION_BASELINE)
        return;
    struct example example = {seconds_of(run), origin};

    for (size_t i = 0; !run->success && i < causes.count; i++) {
        if (causes.labels[i].kind == CAUSE_GRADER)
            mark(marker, FINDING_GRADER_FAILURE, causes.labels[i].text, run, example);
        if (causes.labels[i].kind == CAUSE_ENVIRONMENT)
            mark(marker, FINDING_ENVIRONMENT_FAILURE, causes.labels[i].text, run, example);
    }
    if (run->status != RUN_GRADED)
        return;
    bool idle = run->has_actions && is_idle(run);
    marker->marked.idle += idle;
    marker->marked.acting += run->has_actions && !idle;
    if (run->success && idle)
        mark(marker, FINDING_IDLE_PASS, NULL, run, example);
    if (run->success && example.seconds > 0)
        mark(marker, FINDING_QUICK_PASS, NULL, run, example);
    if (causes.messages_digest && !run->reason)
        mark_transcript(marker, causes.messages_digest, run, example);
}

/* Within each kind, those to keep come first. */
static int by_worth(const void *one, const void *other)
{
    const struct open_group *open_a = one, *open_b = other;
    const struct run_group *a = one, *b = other;

    if (a->kind == b->kind && a->kind == FINDING_QUICK_PASS)
        return COMPARE(open_a->passing.seconds, open_b->passing.seconds)
                   ?: strcmp(a->task, b->task);
    return COMPARE(a->kind, b->kind) ?: COMPARE(b->failing && b->passing, a->failing && a->passing)
           ?: g_strcmp0(a->label, b->label) ?: strcmp(a->task, b->task);
}

static const char *key_of(struct example example, size_t runs, struct arena *arena)
{
    struct run_key key = runs ? run_key_of(example.origin) : (struct run_key){0};
    return *key.text ? arena_text(arena, key.text) : NULL;
}

struct marked_runs run_marker_finish(struct run_marker *marker)
{
    static const size_t most[FINDING_KIND_COUNT] = {[FINDING_QUICK_PASS] = MARKED_QUICK_PASSES,
                                                    [FINDING_INCONSISTENT_GRADE] =
                                                        MARKED_TRANSCRIPTS};
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(marker->groups), by_worth);
    struct run_group *groups =
        ARENA_ARRAY(marker->arena, struct run_group, g_hash_table_size(marker->groups));
    struct marked_runs marked = marker->marked;
    size_t kept[FINDING_KIND_COUNT] = {0};

    for (const GList *each = sorted; each; each = each->next) {
        const struct open_group *open = each->data;
        struct run_group group = open->group;
        if (most[group.kind] && kept[group.kind]++ >= most[group.kind])
            continue;
        group.failing_example = key_of(open->failing, group.failing, marker->arena);
        group.passing_example = key_of(open->passing, group.passing, marker->arena);
        groups[marked.group_count++] = group;
    }
    marked.groups = groups;
    g_hash_table_unref(marker->groups);
    g_free(marker);
    return marked;
}
