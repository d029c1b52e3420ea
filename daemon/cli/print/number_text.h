/* Numbers as the commands print them. */
#ifndef CLI_PRINT_NUMBER_TEXT_H
#define CLI_PRINT_NUMBER_TEXT_H
#include "daemon/base/json.h"

/* Short text that is returned by value. */
struct number_text {
    char text[64];
};

/* Places after the point that suit this metric's values, when they are about this large. */
int number_decimals(const char *metric, double size);
/* "-" for NAN. */
struct number_text number_text(double value, int decimals, bool with_sign);
/* "0.32 to 0.53", from the `low` and `high` of an object; a null end has no bound. */
struct number_text interval_text(const json_t *estimate, int decimals, bool with_sign);
/* As on the site: three places, and never rounded to none or to all. */
struct number_text share_text(double share);
/* Three places, or what suits a very large or small number. */
struct number_text any_size_text(double number, const char *if_nan);
#endif
