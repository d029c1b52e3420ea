/* Numbers as the commands print them. */
#ifndef CLI_PRINT_NUMBER_TEXT_H
#define CLI_PRINT_NUMBER_TEXT_H
#include "daemon/base/json.h"

/* Short text that is returned by value. */
struct figure {
    char text[64];
};

/* Places after the point that suit this metric's values, when they are about this large. */
int figure_decimals(const char *metric, double size);
/* "-" for NAN. */
struct figure figure_of(double value, int decimals, bool with_sign);
/* "0.32 to 0.53", from the `low` and `high` of an object; a null end has no bound. */
struct figure figure_of_interval(const json_t *estimate, int decimals, bool with_sign);
/* As on the site: three places, and never rounded to none or to all. */
struct figure figure_of_share(double share);
/* Three places, or what suits a very large or small number. */
struct figure figure_of_any_size(double number, const char *if_nan);
#endif
