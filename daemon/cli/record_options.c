#include "daemon/cli/record_options.h"

bool record_options_take(struct invocation *call, const struct record_kind *kind,
                         const char *const *names, struct error *err)
{
    call->reading = call->reading ?: read_options_new();
    call->reading->kind = kind;
    for (; *names; names++) {
        for (const char *const *value = call_list(call, *names); *value; value++) {
            if (!read_options_set(call->reading, *names, *value, err))
                return false;
        }
    }
    return true;
}
