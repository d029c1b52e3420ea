#include "daemon/server/alerts/receivers.h"

#include "daemon/server/alerts/webhook.h"

static void free_receiver(void *item)
{
    struct receiver *receiver = item;
    g_free(receiver->benchmarks);
    g_free(receiver);
}

static struct receiver *read_receiver(const char *name, const json_t *section)
{
    const json_t *benchmarks = json_object_get(section, "benchmark");
    struct receiver *receiver = g_new(struct receiver, 1);

    *receiver = (struct receiver){
        .name = name,
        .webhook = json_text_at(section, "webhook"),
        .command = json_text_at(section, "command"),
        .secret = json_text_at(section, "secret"),
        .benchmarks = g_new0(const char *, json_array_size(benchmarks) + 1),
        .only_worse = json_true_at(section, "only_worse"),
        .timeout = (gint64)(json_number_at(section, "timeout") * G_USEC_PER_SEC),
    };
    for (size_t i = 0; i < json_array_size(benchmarks); i++)
        receiver->benchmarks[i] = json_string_value(json_array_get(benchmarks, i));
    return receiver;
}

static bool check(const struct receiver *receiver, struct error *err)
{
    if (!receiver->webhook == !receiver->command)
        return error_set(err, ERR_USAGE,
                         "give either webhook or command; for both, use two sections");
    if (receiver->secret && (!*receiver->secret || receiver->command))
        return error_set(err, ERR_USAGE, "a secret signs a webhook, and cannot be empty");
    if (receiver->command)
        return *receiver->command || error_set(err, ERR_USAGE, "the command is empty");
    return webhook_check_url(receiver->webhook, err);
}

GPtrArray *receivers_read(const json_t *config, struct error *err)
{
    g_autoptr(GPtrArray) receivers = g_ptr_array_new_with_free_func(free_receiver);
    const char *name;
    json_t *section;

    json_object_foreach (json_object_get(config, "alert"), name, section) {
        g_ptr_array_add(receivers, read_receiver(name, section));
        if (!check(receivers->pdata[receivers->len - 1], err)) {
            error_wrap(err, "[alert %s]", name);
            return NULL;
        }
    }
    return g_steal_pointer(&receivers);
}
