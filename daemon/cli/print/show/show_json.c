#include "daemon/cli/print/show/show.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/data/describe_run.h"

static json_t *describe_run(const struct shown_run *run)
{
    json_t *described =
        json_pack("{ss ss ss sI so sO}", "run_key", run->key.text, "outcome", run->outcome,
                  "source", run->source, "line", (json_int_t)run->line, "injected",
                  json_texts(run->injected), "annotations", run->annotations);
    json_object_update(described, (json_t *)run->record);
    return described;
}

void show_print_json(const struct shown_run *run)
{
    json_auto_t *document = describe_run(run);
    print_json(document);
}

void show_print_diff_json(const struct alignment *alignment)
{
    json_auto_t *document = describe_alignment(alignment);

    json_object_set_new(document, "a", describe_run(alignment->runs[0]));
    json_object_set_new(document, "b", describe_run(alignment->runs[1]));
    print_json(document);
}
