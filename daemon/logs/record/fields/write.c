#include "daemon/logs/record/fields/write.h"

#include "daemon/logs/record/fields/run_fields.h"

void run_write_json(GString *out, const struct run *run)
{
    size_t first_comma = out->len;

    for (const struct run_field *field = run_fields; field < run_fields + run_field_count;
         field++) {
        if (field->write)
            field->write(
                &(struct field_output){out, field->name, (const char *)run + field->offset}, run);
    }
    out->str[first_comma] = '{';
    g_string_append_c(out, '}');
}
