#include "daemon/store/annotations/annotations.h"

#include "embedded.h"

bool annotator_id(PGconn *db, struct annotator annotator, int64_t *id, struct error *err)
{
    g_autoptr(PGresult) found =
        db_query(db, sql_annotations_annotator_id,
                 DB_ARGS(annotator.name, annotator.version ?: "", annotator.method), err);
    if (found)
        *id = db_integer(found, 0, 0);
    return found != NULL;
}

static json_t *violations_json(const struct run *run)
{
    json_t *list = json_array();

    for (size_t i = 0; i < run->violation_count; i++) {
        const struct violation *found = &run->violations[i];
        json_array_append_new(list, json_pack("{ss, ss*, sf, ss*}", "constraint", found->constraint,
                                              "level", found->level, "severity", found->severity,
                                              "evidence", found->evidence));
    }
    return list;
}

json_t *annotation_fields(const struct annotation *annotation)
{
    const struct run *run = &annotation->run;
    json_t *fields = json_pack("{ss*, ss*, so*, so*, so*, so*}", "note", annotation->note, "draw",
                               annotation->draw, "score", json_real(run->score), "confidence",
                               json_real(run->confidence), "rubric",
                               run->rubric ? json_loads(run->rubric, 0, NULL) : NULL, "violations",
                               run->judged ? violations_json(run) : NULL);

    if (annotation->states_success || !isnan(run->score))
        json_object_set_new(fields, annotation->states_success ? "success" : "passes",
                            json_boolean(run->success));
    if (run->abstained != ABSTENTION_UNKNOWN)
        json_object_set_new(fields, "abstained", json_boolean(run->abstained == ABSTENTION_YES));
    for (size_t i = 0; i < run->tag_count; i++) {
        g_autofree char *name = g_strconcat("tags.", run->tags[i].name, NULL);
        json_object_set_new(fields, name, json_string(run->tags[i].value));
    }
    return fields;
}

json_t *annotation_row(struct run_address run, int64_t annotator_id, json_t *fields)
{
    return json_pack("{sI, ss, ss, sI, so}", "result_id", (json_int_t)run.result_id, "task",
                     run.task, "identity", run.identity, "annotator_id", (json_int_t)annotator_id,
                     "fields", fields);
}

bool annotations_add(PGconn *db, const json_t *rows, uint64_t *added, struct error *err)
{
    g_autofree char *text = json_to_text(rows);
    g_autoptr(PGresult) stored = db_query(db, sql_annotations_add, DB_ARGS(text), err);

    if (stored && added)
        *added += (uint64_t)db_integer(stored, 0, 0);
    return stored != NULL;
}
