#include <errno.h>
#include <string.h>

#include "daemon/analysis/builds/listing.h"
#include "daemon/analysis/decide/gate/requirement.h"
#include "daemon/analysis/decide/names.h"
#include "daemon/base/text.h"
#include "daemon/cli/output_file.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/publish/export/eee.h"
#include "daemon/publish/export/hf.h"
#include "daemon/publish/export/records.h"
#include "daemon/publish/site.h"

struct export_job {
    struct invocation *call;
    const struct export_format *format;
    const char *output;
    const char *benchmark, *agent; /* as published; NULL for all */
    struct selected_runs selected;
    struct metric_set metrics; /* those asked for; none stands for all */
    struct eee_source eee;
    struct hf_options hf;
    size_t results, runs, left_out;
    json_t *files;
};

struct export_format {
    const char *name;
    const char *options[5]; /* that only some formats take */
    bool (*write)(struct export_job *job, struct error *err);
    /* For the formats that hold figures: */
    char *(*path)(const struct result *result);
    void (*append)(GString *text, const struct export_job *job, const struct index *index,
                   const struct result *result);
};

/* The results whose `key` is `wanted`, unless that is NULL. Takes over `results`. */
static json_t *keep_named(json_t *results, const char *key, const char *wanted, struct error *err)
{
    if (!results || !wanted)
        return results;

    json_auto_t *all = results, *kept = json_array();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(all); i++) {
        const char *name = json_text_at(json_array_get(all, i), key);
        g_ptr_array_add(names, (char *)name);
        if (strcmp(name, wanted) == 0)
            json_array_append(kept, json_array_get(all, i));
    }
    if (json_array_size(kept) > 0)
        return json_incref(kept);
    g_autofree char *hint = text_suggestion_among(wanted, names);
    error_set(err, ERR_USAGE, "there is no %s '%s' to export%s", key, wanted, hint);
    return NULL;
}

static json_t *choose_results(json_t *results, const struct export_job *job, struct error *err)
{
    return keep_named(keep_named(results, "benchmark", job->benchmark, err), "agent", job->agent,
                      err);
}

static void note_file(struct export_job *job, const char *path)
{
    g_autofree char *name = g_utf8_make_valid(path, -1);
    json_array_append_new(job->files, json_string(name));
}

static bool is_of_annotations(const struct export_job *job)
{
    return g_str_equal(job->format->name, "annotations");
}

static bool write_records(struct export_job *job, struct error *err)
{
    struct invocation *call = job->call;
    json_auto_t *results = choose_results(runs_results(call->db, NULL, err), job, err);
    struct record_choice choice = {call->scope.filter, is_of_annotations(job),
                                   call_has(call, "transcripts"), call_has(call, "as-logged"),
                                   job->selected.query.choice};
    struct output output;

    if (!results || !output_open(&output, job->output, 0666, err))
        return false;
    job->results = json_array_size(results);
    if (job->output)
        note_file(job, job->output);
    return output_close(
        &output, records_write(call->db, results, &choice, output.stream, &job->runs, err), err);
}

static bool write_runs(struct export_job *job, struct error *err)
{
    struct invocation *call = job->call;
    if (json_object_size(call->scope.method) > 0)
        return error_set(err, ERR_USAGE, "method options do not go with --format %s",
                         job->format->name);
    return session_connect(call, err) &&
           db_end(call->db, db_begin_reading(call->db, err) && write_records(job, err), err);
}

static bool put_text(struct export_job *job, const struct result *result, const GString *text,
                     struct error *err)
{
    g_autofree char *inside = job->format->path(result);
    g_autofree char *path = job->output ? g_build_filename(job->output, inside, NULL) : NULL;
    g_autofree char *directory = path ? g_path_get_dirname(path) : NULL;
    struct output output;

    if (directory && g_mkdir_with_parents(directory, 0777) != 0)
        return error_errno(err, "cannot create %s", directory);
    if (!output_open(&output, path, 0666, err))
        return false;
    if (path)
        note_file(job, path);
    job->results++;
    bool written = fputs(text->str, output.stream) >= 0 || errno == EPIPE ||
                   error_errno(err, "cannot write %s", output.path);
    return output_close(&output, written, err);
}

static bool write_result(struct export_job *job, const struct index *index, struct result result,
                         struct error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool takes_all = metric_set_size(&job->metrics) == 0, has_any = false;

    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!takes_all && !job->metrics.has[m])
            result.metrics[m].unmeasured = "it was not asked for";
        has_any |= result_has(&result, m);
    }
    if (!has_any) {
        job->left_out++;
        return true;
    }
    job->format->append(text, job, index, &result);
    return put_text(job, &result, text, err);
}

/* These formats are for publishing, so a hidden benchmark has to be named. */
static bool write_figures(struct export_job *job, struct error *err)
{
    struct snapshot *snapshot = session_snapshot(job->call, err);
    if (!snapshot)
        return false;
    const char *benchmark = call_text(job->call, "benchmark");
    g_autoptr(Arena) arena = arena_new();
    struct index index;
    bool done = index_select(benchmark ? snapshot_index(snapshot) : snapshot_public_index(snapshot),
                             job->benchmark, job->agent, &index, arena, err);

    for (size_t b = 0; done && b < index.benchmark_count; b++) {
        for (size_t i = 0; done && i < index.benchmarks[b].results.count; i++)
            done = write_result(job, &index, index.benchmarks[b].results.items[i], err);
    }
    snapshot_free(snapshot);
    return done;
}

static void append_eee(GString *text, const struct export_job *job, const struct index *index,
                       const struct result *result)
{
    json_auto_t *record = eee_record(index, result, &job->eee);
    g_autofree char *line = json_to_text(record);
    g_string_append_printf(text, "%s\n", line);
}

static void append_hf(GString *text, const struct export_job *job, const struct index *index,
                      const struct result *result)
{
    hf_append(text, index, result, &job->hf);
}

static const struct export_format formats[] = {
    {"eee", {"metric", "organization", "relationship"}, write_figures, eee_path, append_eee},
    {"hf", {"metric", "dataset", "percent"}, write_figures, hf_path, append_hf},
    {"runs", {"transcripts", "as-logged"}, write_runs},
    {"annotations", {NULL}, write_runs},
    {0},
};

static bool choose_format(struct export_job *job, struct error *err)
{
    const char *name = call_text(job->call, "format");

    for (job->format = formats; job->format->name; job->format++) {
        if (name && g_ascii_strcasecmp(name, job->format->name) == 0)
            return true;
    }
    return error_set(err, ERR_USAGE,
                     "give --format eee, --format hf, --format runs or --format annotations");
}

static bool check_options(const struct export_job *job, struct error *err)
{
    for (const struct export_format *other = formats; other->name; other++) {
        for (const char *const *option = other->options; *option; option++) {
            if (call_has(job->call, *option) && !g_strv_contains(job->format->options, *option))
                return error_set(err, ERR_USAGE, "--%s does not go with --format %s", *option,
                                 job->format->name);
            for (const char *const *text = call_list(job->call, *option); *text; text++) {
                if (!g_utf8_validate(*text, -1, NULL))
                    return error_set(err, ERR_USAGE, "--%s is not UTF-8 text", *option);
            }
        }
    }
    if (job->hf.dataset && !call_has(job->call, "benchmark"))
        return error_set(err, ERR_USAGE, "--dataset needs --benchmark, to say which one it is");
    if (!g_strv_contains(eee_relationships, job->eee.relationship))
        return error_set(err, ERR_USAGE,
                         "--relationship is first_party, third_party, collaborative or other");
    return true;
}

static bool take_metric(struct export_job *job, const char *text, struct error *err)
{
    g_auto(GStrv) parts = g_strsplit(*text ? text : "=", "=", 2);
    enum metric metric;

    if (!requirement_parse_metric(parts[0], &metric, err))
        return error_wrap(err, "--metric");
    if (parts[1] && job->format->append != append_hf)
        return error_set(err, ERR_USAGE, "--metric takes a task id only with --format hf");
    job->metrics.has[metric] = true;
    job->hf.task_ids[metric] = parts[1] && *parts[1] ? strchr(text, '=') + 1 : NULL;
    return true;
}

static bool take_options(struct export_job *job, struct error *err)
{
    const struct invocation *call = job->call;
    struct site_settings site = site_settings_of(call->config);

    job->output = output_is_stdout(call_text(call, "output")) ? NULL : call_text(call, "output");
    job->eee =
        (struct eee_source){call_text(call, "organization") ?: "unknown",
                            call_text(call, "relationship") ?: "other", site_title(site), site.url};
    job->hf = (struct hf_options){
        call_text(call, "dataset"), {0}, call_has(call, "percent"), site_title(site), site.url};
    bool taken = choose_format(job, err) && check_options(job, err);
    for (const char *const *metric = call_list(call, "metric"); taken && *metric; metric++)
        taken = take_metric(job, *metric, err);
    return taken;
}

/* A build belongs to one benchmark, so AGENT@NAME needs --benchmark where several fit. */
static bool resolve_agent(struct export_job *job, struct arena *arena, struct error *err)
{
    struct invocation *call = job->call;
    struct named_runs named;

    job->benchmark = call_text(call, "benchmark");
    job->agent = call_text(call, "agent");
    if (!job->agent)
        return true;
    if (!session_connect(call, err))
        return false;
    if (!names_find_agent(call->db, job->benchmark, job->agent, named.agents, arena, err))
        return err->kind == ERR_USAGE && !strchr(job->agent, '@'); /* the format refuses it */
    if (!named.agents[0].selector) {
        job->agent = named.agents[0].agent;
        return true;
    }
    if (is_of_annotations(job))
        return error_set(err, ERR_USAGE,
                         "AGENT@NAME does not go with --format annotations; use --only-batch");
    if (!names_resolve(call->db, job->benchmark, job->agent, NULL, &named, arena, err))
        return false;
    job->benchmark = named.benchmark;
    job->agent = named.agents[0].agent;
    job->selected = (struct selected_runs){{job->benchmark, job->agent, call->scope.filter},
                                           named.agents[0].selector};
    call->scope.selected = &job->selected;
    return db_begin_reading(call->db, err) &&
           db_end(call->db,
                  builds_select(call->db, &job->selected.query, &job->selected.build, arena, err),
                  err);
}

static void report(const struct export_job *job)
{
    bool of_runs = job->format->write == write_runs;
    size_t count = of_runs ? job->runs : job->results;
    json_auto_t *receipt = json_pack("{ss, sI, sO}", "format", job->format->name, "exported",
                                     (json_int_t)count, "files", job->files);

    if (job->left_out > 0 && !job->call->quiet)
        print_message("left out %zu result%s in which no metric to export is measured",
                      job->left_out, text_plural(job->left_out));
    if (job->output && job->call->json)
        print_json(receipt);
    else if (!job->call->quiet && (job->output || count == 0))
        print_message("exported %zu %s%s%s%s", count,
                      is_of_annotations(job) ? "annotation"
                      : of_runs              ? "run"
                                             : "result",
                      text_plural(count), job->output ? " to " : "",
                      job->output ? job->output : "");
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    json_auto_t *files = json_array();
    g_autoptr(Arena) arena = arena_new();
    struct export_job job = {call, .files = files};

    if (!take_options(&job, err) || !resolve_agent(&job, arena, err) ||
        !job.format->write(&job, err))
        return EXIT_TROUBLE;
    report(&job);
    return EXIT_DONE;
}

const struct command command_export = {
    .name = "export",
    .operands = "",
    .summary = "write results or runs in a format that other tools read",
    .description = "eee is Every Eval Ever and hf is Hugging Face Community Evals; both hold "
                   "figures, in one file for each agent and benchmark. The format runs writes run "
                   "records, which relix ingest reads back. The format annotations writes what "
                   "each annotator last said, which relix annotate reads back.",
    .example = "relix export --format eee --organization 'Example Lab' --output eee",
    .options =
        (const struct command_option[]){
            {"format", "NAME", "eee, hf, runs or annotations"},
            {"output", "PATH", "a directory, or for records a file; by default standard output"},
            {"agent", "NAME", "only this agent, or one build of it as AGENT@NAME"},
            {"benchmark", "NAME", "only this benchmark, even if it is hidden"},
            {"metric", "NAME", "eee, hf: only these metrics; for hf also NAME=TASK_ID", true},
            {"organization", "NAME", "eee: who publishes the records"},
            {"relationship", "KIND", "eee: first_party, third_party, collaborative or other"},
            {"dataset", "ID", "hf: the benchmark's dataset on the Hub"},
            {"percent", NULL, "hf: give shares from 0 to 100"},
            {"transcripts", NULL, "runs: with their stored transcripts"},
            {"as-logged", NULL, "runs: without what annotations add to them"},
            {0},
        },
    .groups = OPTIONS_METHOD | OPTIONS_FILTER,
    .run = run,
};
