/* Numbers as people read them, on a terminal and on the site. Safe on any thread. */
#ifndef ANALYSIS_NUMBER_TEXT_H
#define ANALYSIS_NUMBER_TEXT_H
#include "metrics/catalog.h"
#include "metrics/estimate.h"

/* Short text that is returned by value. */
struct number_text {
    char text[64];
};

enum number_style {
    NUMBER_PLAIN = 0,   /* ASCII, for a terminal */
    NUMBER_SIGNED = 1,  /* with a plus sign above 0 */
    NUMBER_TYPESET = 2, /* with a true minus sign and commas between thousands, for a page */
};

/* Every function writes NAN as "-". A style is any sum of enum number_style. */

/* With up to 6 places after the point. */
struct number_text number_fixed(double number, int places, unsigned style);
/* The places that suit this metric's values when they are about this large. */
int number_places(enum metric metric, double size);
/* "0.32 to 0.53", or "0.32 or more" where an end is not finite. */
struct number_text number_interval(const struct estimate *estimate, int places, unsigned style);

/* 0.420 and 4.2%. Neither is rounded to none or to all: "<0.001" is not "0.000". */
struct number_text number_share(double share, unsigned style);
struct number_text number_percent(double share, unsigned style);
/* +0.031 */
struct number_text number_change(double change, unsigned style);
/* Three significant digits or more: 0.0123, 45.6, 12,345. */
struct number_text number_amount(double amount, unsigned style);
/* Three places, unless the number is very large or very small. */
struct number_text number_detailed(double number);
#endif
