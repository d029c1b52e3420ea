#include "daemon/model/api.h"

#include <glib.h>

#include "daemon/logs/record/pattern.h"

#define CUT_SHORT "the answer was cut off at its limit of tokens"

static int64_t tokens_at(const json_t *body, const char *key)
{
    return CLAMP(json_integer_value(json_object_get(json_object_get(body, "usage"), key)), 0,
                 INT32_MAX / 4);
}

static struct model_answer outcome_of(enum model_outcome outcome, const char *text)
{
    return (struct model_answer){outcome, g_strdup(text)};
}

/* Text, or a list of blocks of which some hold text. */
static struct model_answer read_content(const json_t *content)
{
    g_autoptr(GString) text = g_string_new(json_string_value(content));

    for (size_t i = 0; i < json_array_size(content); i++) {
        const json_t *block = json_array_get(content, i);
        if (json_says(block, "type", "text"))
            g_string_append(text, json_text_at(block, "text") ?: "");
    }
    return text->len ? outcome_of(MODEL_ANSWERED, text->str)
                     : outcome_of(MODEL_BROKEN, "the server's reply holds no answer");
}

static json_t *openai_request(const char *model, const struct model_question *question)
{
    json_t *body = json_pack("{ss, s[{ss, ss}, {ss, ss}], si, so*}", "model", model, "messages",
                             "role", "system", "content", question->system, "role", "user",
                             "content", question->user, "max_completion_tokens",
                             question->max_tokens, "temperature", json_real(question->temperature));
    if (question->schema)
        json_object_set_new(body, "response_format",
                            json_pack("{ss, s{ss, sb, sO}}", "type", "json_schema", "json_schema",
                                      "name", "answer", "strict", true, "schema",
                                      question->schema));
    return body;
}

static struct model_answer openai_read(const json_t *body)
{
    const json_t *choice = json_array_get(json_object_get(body, "choices"), 0);
    const json_t *message = json_object_get(choice, "message");
    struct model_answer answer;

    if (json_string_length(json_object_get(message, "refusal")) ||
        json_says(choice, "finish_reason", "content_filter"))
        answer = outcome_of(MODEL_REFUSED, "the model refused");
    else if (json_says(choice, "finish_reason", "length"))
        answer = outcome_of(MODEL_BROKEN, CUT_SHORT);
    else
        answer = read_content(json_object_get(message, "content"));
    answer.input_tokens = tokens_at(body, "prompt_tokens");
    answer.output_tokens = tokens_at(body, "completion_tokens");
    return answer;
}

const struct model_api api_openai = {
    .name = "openai",
    .path = "/chat/completions",
    .key_variable = "OPENAI_API_KEY",
    .key_header = "Authorization: Bearer ",
    .request = openai_request,
    .read = openai_read,
};

/* Some servers refuse to write no token at all. */
static json_t *echo_request(const char *model, const struct model_question *question)
{
    return json_pack("{ss, ss, sb, si, si, si}", "model", model, "prompt", question->user, "echo",
                     true, "logprobs", 1, "max_tokens", 1, "temperature", 0);
}

static struct model_answer echo_read(const json_t *body)
{
    const json_t *choice = json_array_get(json_object_get(body, "choices"), 0);
    json_auto_t *logprobs =
        json_copy(json_object_get(json_object_get(choice, "logprobs"), "token_logprobs"));
    bool is_counted = json_object_get(json_object_get(body, "usage"), "completion_tokens");
    size_t written = is_counted ? (size_t)tokens_at(body, "completion_tokens") : 1;

    if (json_array_size(logprobs) <= written)
        return outcome_of(MODEL_DENIED,
                          "the server does not echo the log-probabilities of a prompt");
    for (; written > 0; written--)
        json_array_remove(logprobs, json_array_size(logprobs) - 1);
    return (struct model_answer){MODEL_ANSWERED, json_to_text(logprobs)};
}

const struct model_api api_echo = {
    .name = "completions",
    .path = "/completions",
    .key_variable = "OPENAI_API_KEY",
    .key_header = "Authorization: Bearer ",
    .request = echo_request,
    .read = echo_read,
};

static json_t *anthropic_request(const char *model, const struct model_question *question)
{
    return json_pack("{ss, ss, s[{ss, ss}], si, so*}", "model", model, "system", question->system,
                     "messages", "role", "user", "content", question->user, "max_tokens",
                     question->max_tokens, "temperature", json_real(question->temperature));
}

static struct model_answer anthropic_read(const json_t *body)
{
    struct model_answer answer;

    if (json_says(body, "stop_reason", "refusal"))
        answer = outcome_of(MODEL_REFUSED, "the model refused");
    else if (json_says(body, "stop_reason", "max_tokens"))
        answer = outcome_of(MODEL_BROKEN, CUT_SHORT);
    else if (json_says(body, "stop_reason", "model_context_window_exceeded"))
        answer = outcome_of(MODEL_TOO_LONG, "the answer did not fit in the model's context");
    else
        answer = read_content(json_object_get(body, "content"));
    answer.input_tokens = tokens_at(body, "input_tokens") +
                          tokens_at(body, "cache_creation_input_tokens") +
                          tokens_at(body, "cache_read_input_tokens");
    answer.output_tokens = tokens_at(body, "output_tokens");
    return answer;
}

const struct model_api api_anthropic = {
    .name = "anthropic",
    .path = "/messages",
    .key_variable = "ANTHROPIC_API_KEY",
    .key_header = "x-api-key: ",
    .fixed_header = "anthropic-version: 2023-06-01",
    .request = anthropic_request,
    .read = anthropic_read,
};

struct model_answer api_read_error(long status, const json_t *body, bool *passes)
{
    static struct pattern too_long = {"(?i)context[ _](?:length|size|window)|prompt is too long"};
    static struct pattern filtered = {"(?i)content[ _](?:filter|policy|management)|invalid_prompt"};
    static struct pattern unpaid = {"(?i)insufficient_quota|credit balance"};
    const json_t *error = json_object_get(body, "error") ?: body;
    const char *message = json_text_at(error, "message") ?: json_string_value(error);
    g_autofree char *whole = error ? json_to_plain_text(error) : g_strdup("");
    struct model_answer answer = {
        MODEL_FAILED, g_strdup_printf("HTTP %ld%s%s", status, message ? ": " : "", message ?: "")};

    *passes = false;
    if (status < 400 || (status >= 401 && status <= 405) || pattern_matches(&unpaid, whole))
        answer.outcome = MODEL_DENIED;
    else if (status == 413 || (status != 429 && pattern_matches(&too_long, whole)))
        answer.outcome = MODEL_TOO_LONG;
    else if (status == 400 && pattern_matches(&filtered, whole))
        answer.outcome = MODEL_REFUSED;
    else
        *passes = status == 408 || status == 409 || status == 429 || status >= 500;
    return answer;
}
