/* The notes of a gate's answer. */
#ifndef DECIDE_GATE_GATE_NOTES_H
#define DECIDE_GATE_GATE_NOTES_H
#include "daemon/analysis/decide/gate/gate.h"

/* Notes a bar that is allowed, but is more often a slip of the hand than meant. */
void gate_note_odd_bar(GPtrArray *notes, const struct requirement *requirement, const char *text);

/* Once the checks are judged, notes what they leave out. */
void gate_note_limits(const struct gate_answer *gate);
#endif
