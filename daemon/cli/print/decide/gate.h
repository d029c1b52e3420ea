/* A gate's document, written to standard output for people. */
#ifndef CLI_PRINT_GATE_TEXT_H
#define CLI_PRINT_GATE_TEXT_H
#include "daemon/base/json.h"

void gate_print_text(const json_t *document);
void gate_print_markdown(const json_t *document);
#endif
