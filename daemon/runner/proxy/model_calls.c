#include "daemon/runner/proxy/model_calls.h"

#include <string.h>

#include "daemon/runner/perturb/parameters.h"
#include "daemon/runner/protocols/exact_json.h"

enum { BYTES_PER_TOKEN = 4 };

bool token_budget_is_spent(const struct token_budget *budget)
{
    return budget && budget->limit > 0 && budget->spent >= budget->limit;
}

const char *model_calls_why_untouched(const struct model_calls *calls)
{
    static const char *const causes[CONDITION_COUNT] = {
        [CONDITION_FAULT] = "no fault was drawn",
        [CONDITION_ENVIRONMENT] = "there was no JSON tool result, and no tool call with parameters",
        [CONDITION_PROMPT] = "no user message held the prompt",
    };

    if (calls->count == 0)
        return calls->spared ? "--only-model spared every model call"
                             : "no model call went through the proxy (the agent must take its "
                               "address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL)";
    return calls->count == calls->unreadable ? "the proxy could not read the requests"
                                             : causes[calls->perturber->settings.condition];
}

static bool spares_some(const struct model_calls *calls)
{
    return calls->only_models && *calls->only_models;
}

static bool is_spared(const struct model_calls *calls, const struct payload *request)
{
    for (const char *const *glob = calls->only_models; glob && *glob; glob++) {
        if (g_pattern_match_simple(*glob, json_text_at(request->json, "model") ?: ""))
            return false;
    }
    return spares_some(calls);
}

static void treat(struct model_call *call, GString *bytes)
{
    struct model_calls *calls = call->calls;
    g_autoptr(payload_t) request =
        payload_read(bytes->str, bytes->len, call->protocol->read_request);

    calls->unreadable += !request;
    call->is_spared = request && is_spared(calls, request);
    if (!request || call->is_spared)
        return;
    const char *model = json_text_at(request->json, "model");
    if (!*calls->model && model && strlen(model) < sizeof calls->model)
        g_strlcpy(calls->model, model, sizeof calls->model);
    call->wants_stream = json_true_at(request->json, "stream");
    call->treatment = perturber_apply(calls->perturber, call->protocol, request);
    if (calls->recording && !call->treatment.fault)
        recording_add_request(calls->recording, request);
    if (call->treatment.changed) {
        g_autofree char *changed = exact_json_write(request->json);
        g_string_assign(bytes, changed);
    }
}

struct model_call *model_call_new(struct model_calls *calls, const struct protocol *protocol,
                                  GString *request)
{
    struct model_call *call = g_new(struct model_call, 1);

    *call = (struct model_call){calls, protocol, .request_bytes = request->len,
                                .started = g_get_monotonic_time()};
    if (calls->recording || spares_some(calls) ||
        calls->perturber->settings.condition != CONDITION_BASELINE)
        treat(call, request);
    calls->spared += call->is_spared;
    calls->count += !call->is_spared;
    return call;
}

void model_call_upstream_failed(struct model_call *call, const char *cause)
{
    struct model_calls *calls = call->calls;
    if (calls->upstream_failures++ == 0)
        g_strlcpy(calls->first_upstream_failure, cause, sizeof calls->first_upstream_failure);
    g_clear_pointer(&call->reply, reply_free);
}

/* Any other status from 400, as for a conversation that grew too long, is the agent's doing. */
static bool blames_upstream(unsigned status)
{
    return status >= 500 || status == 401 || status == 402 || status == 403 || status == 404 ||
           status == 408 || status == 429;
}

void model_call_take_status(struct model_call *call, unsigned status, bool streamed)
{
    json_t *old_names = call->treatment.old_names;

    if (status / 100 == 2) {
        call->reply =
            reply_new(call->protocol, streamed, old_names ? parameters_restore : NULL, old_names);
    } else if (blames_upstream(status)) {
        g_autofree char *cause = g_strdup_printf("HTTP status %u", status);
        model_call_upstream_failed(call, cause);
    }
}

static size_t estimate_tokens(const struct model_call *call)
{
    const struct reply *reply = call->reply;
    size_t bytes = call->request_bytes + reply->text->len + reply->reasoning->len;

    for (guint i = 0; i < reply->calls->len; i++)
        bytes += ((const struct reply_call *)reply->calls->pdata[i])->arguments->len;
    return bytes / BYTES_PER_TOKEN;
}

static void record_reply(const struct model_call *call)
{
    struct model_calls *calls = call->calls;
    const struct reply *reply = call->reply;
    size_t tokens = reply->input_tokens + reply->output_tokens;

    if (calls->budget)
        calls->budget->spent += tokens ?: estimate_tokens(call);
    if (call->is_spared)
        return;
    calls->answered++;
    calls->tokens += tokens;
    calls->lacks_tokens |= tokens == 0;
    calls->seconds += (double)(g_get_monotonic_time() - call->started) / G_USEC_PER_SEC;
    for (guint i = 0; i < reply->calls->len; i++) {
        const struct reply_call *made = reply->calls->pdata[i];
        if (made->edited)
            perturber_note_renamed_call(calls->perturber, made->name);
    }
    if (calls->recording && reply->understood)
        recording_add_reply(calls->recording, reply);
}

void model_call_free(struct model_call *call)
{
    if (!call)
        return;
    if (call->reply && call->reply->failed)
        model_call_upstream_failed(call, "its reply reports an error");
    if (call->reply)
        record_reply(call);
    reply_free(call->reply);
    json_decref(call->treatment.old_names);
    g_free(call);
}
