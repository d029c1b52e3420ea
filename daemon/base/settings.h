/* Every key of the config file, in one table. */
#ifndef BASE_SETTINGS_H
#define BASE_SETTINGS_H
#include <stdbool.h>

enum setting_type {
    SETTING_TEXT,
    SETTING_LIST, /* text; the key may be given many times */
    SETTING_BOOLEAN,
    SETTING_INTEGER,
    SETTING_NUMBER,
};

struct setting {
    const char *section, *key;
    enum setting_type type;
    const char *fallback; /* as it would be typed; NULL when unset means something else */
    double least, most;   /* for numbers */
};

struct section {
    const char *name;
    bool labelled; /* written [name LABEL], any number of times */
    bool shared;   /* kept in the database, so that every process on it agrees */
};

/* Each ends with a NULL first member. */
extern const struct section section_table[];
extern const struct setting setting_table[];

const struct section *section_find(const char *name);
const struct setting *setting_find(const char *section, const char *key);
#endif
