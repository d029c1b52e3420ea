/* Where a model's calls go, and with which key. For daemon/model alone. */
#ifndef MODEL_ENDPOINT_H
#define MODEL_ENDPOINT_H
#include <curl/curl.h>

#include "daemon/model/api.h"

struct endpoint {
    const struct model_api *api;
    CURLU *url;
    bool is_encrypted;
    struct curl_slist *headers;
    char *key; /* NULL when there is none */
};

/* Clear it also after a failure. */
bool endpoint_init(struct endpoint *endpoint, const struct model_settings *settings,
                   struct error *err) MUST_CHECK;
void endpoint_clear(struct endpoint *endpoint);

/* A copy of the server's text without the key, which an error may quote. The caller frees it. */
char *endpoint_hide_key(const struct endpoint *endpoint, const char *text);
#endif
