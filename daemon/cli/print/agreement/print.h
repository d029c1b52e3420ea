/* What `relix agreement` writes to standard output. */
#ifndef CLI_PRINT_AGREEMENT_PRINT_H
#define CLI_PRINT_AGREEMENT_PRINT_H
#include "daemon/analysis/agreement/answer.h"
#include "daemon/analysis/agreement/sheet.h"

/* `limit` bounds the tag values and the disagreements that are listed. */
void agreement_print_text(const struct agreement_answer *answer, size_t limit);
void agreement_print_json(const struct agreement_answer *answer);

void sheet_print_csv(const struct sheet *sheet);
void sheet_print_json(const struct sheet *sheet);
#endif
