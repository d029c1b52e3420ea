/* Templates over JSON values, for HTML, SVG and Atom. Every value is escaped; there is no way to
 * insert markup. Once compiled they are only read, so any thread may render.
 *
 *   {{a.b}}  {{a.b|FORMAT}}    a value, in one of the formats of format.h; nothing when absent
 *   {{#if a}} {{#unless a}}    null, false, 0 and anything empty count as no
 *   {{#with a}} {{#each a}}    make a, or each of its members, the current value
 *   {{else}}  {{/if}}...       in and after any of the four
 *   {{>NAME}}  {{>NAME a.b}}   the template web/parts/NAME.html, with a.b as the current value
 *   {{! comment }}
 *
 * A name is looked up in the current value alone, so that an absent figure is never filled in by
 * another's. `this` is the current value, `../a` is in the one before, and `$a` is in the first.
 * Indentation is dropped, and so is the end of a line that holds a single block tag or comment. */
#ifndef PUBLISH_TEMPLATE_TEMPLATE_H
#define PUBLISH_TEMPLATE_TEMPLATE_H
#include <glib.h>

#include "daemon/base/asset.h"
#include "daemon/base/error.h"
#include "daemon/base/json.h"

struct templates;

/* Compiles the files under web/pages/ and web/parts/. Errors name the file and line. */
struct templates *templates_new(const struct asset *files, struct error *err);
void templates_free(struct templates *templates);

/* Appends web/pages/<page>, which must exist. */
void templates_render(const struct templates *templates, const char *page, const json_t *data,
                      GString *out);
#endif
