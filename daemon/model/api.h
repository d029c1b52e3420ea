/* What differs between the providers' APIs. For daemon/model alone. */
#ifndef MODEL_API_H
#define MODEL_API_H
#include "daemon/model/model.h"

struct model_api {
    const char *name;
    const char *path; /* below the base URL */
    const char *key_variable;
    const char *key_header;   /* the key follows it */
    const char *fixed_header; /* may be NULL */
    json_t *(*request)(const char *model, const struct model_question *question);
    /* Reads the body of a success. It may be NULL, or of any shape. */
    struct model_answer (*read)(const json_t *body);
};

extern const struct model_api api_openai, api_anthropic, api_echo;

/* What an HTTP error means. `passes` becomes true when trying again can help. */
struct model_answer api_read_error(long status, const json_t *body, bool *passes);
#endif
