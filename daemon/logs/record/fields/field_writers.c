#include "daemon/logs/record/fields/field_writers.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { DECIMALS = 6, MILLION = 1000000 };

static inline void append_bytes(GString *out, const char *bytes, size_t size)
{
    if (out->len + size >= out->allocated_len) {
        g_string_append_len(out, bytes, size);
        return;
    }
    memcpy(out->str + out->len, bytes, size);
    out->len += size;
    out->str[out->len] = '\0';
}

static inline void append(GString *out, const char *json)
{
    append_bytes(out, json, strlen(json));
}

static void append_text(GString *out, const char *text)
{
    append(out, "\"");
    for (const char *p = text;; p++) {
        if ((unsigned char)*p >= ' ' && *p != '"' && *p != '\\')
            continue;
        append_bytes(out, text, p - text);
        if (!*p)
            break;
        if (*p == '"' || *p == '\\')
            g_string_append_c(g_string_append_c(out, '\\'), *p);
        else
            g_string_append_printf(out, "\\u%04x", *p);
        text = p + 1;
    }
    append(out, "\"");
}

/* `before`, then the digits, with zeros in front up to width. */
static void append_digits(GString *out, const char *before, uint64_t number, int width)
{
    char digits[24], *end = digits + sizeof digits, *p = end;
    while (number || end - p < width) {
        *--p = (char)('0' + number % 10);
        number /= 10;
    }
    append(out, before);
    append_bytes(out, p, end - p);
}

static void append_millionths(GString *out, uint64_t millionths)
{
    int width = DECIMALS;
    if (!millionths)
        return;
    for (; millionths % 10 == 0; width--)
        millionths /= 10;
    append_digits(out, ".", millionths, width);
}

/* Most numbers in logs have few decimals, and those are written without printf. */
static void append_number(GString *out, double number)
{
    double size = fabs(number), millionths = rint(size * MILLION);
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (size < 1e9 && millionths / MILLION == size) {
        append_digits(out, number < 0 ? "-" : "", (uint64_t)millionths / MILLION, 1);
        append_millionths(out, (uint64_t)millionths % MILLION);
    } else {
        append(out, g_ascii_dtostr(text, sizeof text, number));
    }
}

static inline void append_text_member(GString *out, const char *start, const char *text)
{
    if (text) {
        append(out, start);
        append_text(out, text);
    }
}

static void append_time(GString *out, int64_t microseconds)
{
    int64_t fraction = (microseconds % MILLION + MILLION) % MILLION;
    time_t seconds = (microseconds - fraction) / MILLION;
    struct tm parts;

    gmtime_r(&seconds, &parts);
    append_digits(out, "\"", parts.tm_year + 1900, 4);
    append_digits(out, "-", parts.tm_mon + 1, 2);
    append_digits(out, "-", parts.tm_mday, 2);
    append_digits(out, "T", parts.tm_hour, 2);
    append_digits(out, ":", parts.tm_min, 2);
    append_digits(out, ":", parts.tm_sec, 2);
    append_millionths(out, fraction);
    append(out, "Z\"");
}

/* Starts the field, and returns where its value goes. */
static GString *start(const struct field_output *field)
{
    append(field->out, ",\"");
    append(field->out, field->name);
    append(field->out, "\":");
    return field->out;
}

void write_any_text(const struct field_output *field, const struct run *run)
{
    const char *text = *(const char *const *)field->member;
    (void)run;
    if (text)
        append_text(start(field), text);
}

void write_any_json(const struct field_output *field, const struct run *run)
{
    const char *json = *(const char *const *)field->member;
    (void)run;
    if (json)
        append(start(field), json);
}

void write_any_number(const struct field_output *field, const struct run *run)
{
    double number = *(const double *)field->member;
    (void)run;
    if (!isnan(number))
        append_number(start(field), number);
}

void write_any_count(const struct field_output *field, const struct run *run)
{
    int64_t count = *(const int64_t *)field->member;
    (void)run;
    if (count)
        append_digits(start(field), "", count, 1);
}

void write_any_time(const struct field_output *field, const struct run *run)
{
    int64_t time = *(const int64_t *)field->member;
    (void)run;
    if (time != RUN_NO_TIME)
        append_time(start(field), time);
}

void write_agent(const struct field_output *field, const struct run *run)
{
    const char *details = run->agent_details ? strchr(run->agent_details, '"') : NULL;

    append_text_member(start(field), details ? "{\"name\":" : "", run->agent);
    if (details) {
        append(field->out, ",");
        append(field->out, details);
    }
}

void write_trial(const struct field_output *field, const struct run *run)
{
    if (run->trial != RUN_NO_TRIAL)
        append_digits(start(field), "", run->trial, 1);
}

void write_condition(const struct field_output *field, const struct run *run)
{
    if (run->condition != CONDITION_BASELINE)
        append_text(start(field), condition_names[run->condition]);
}

void write_status(const struct field_output *field, const struct run *run)
{
    if (run->status != RUN_GRADED)
        append_text(start(field), run_status_names[run->status]);
}

void write_invalidated(const struct field_output *field, const struct run *run)
{
    if (run->invalidation == INVALIDATION_FINAL)
        append(start(field), "true");
    else if (run->invalidation)
        append_text(start(field), invalidation_names[run->invalidation]);
}

void write_success(const struct field_output *field, const struct run *run)
{
    if (run->status == RUN_GRADED)
        append(start(field), run->success ? "true" : "false");
}

void write_abstained(const struct field_output *field, const struct run *run)
{
    if (run->abstained != ABSTENTION_UNKNOWN)
        append(start(field), run->abstained == ABSTENTION_YES ? "true" : "false");
}

void write_actions(const struct field_output *field, const struct run *run)
{
    GString *out = field->out;

    if (!run->has_actions)
        return;
    append(start(field), "[");
    for (size_t i = 0; i < run->action_count; i++) {
        const struct action *action = &run->actions[i];
        append(out, i ? "," : "");
        append_text_member(out, action->failed ? "{\"name\":" : "", action->name);
        append(out, action->failed ? ",\"error\":true}" : "");
    }
    append(out, "]");
}

void write_resources(const struct field_output *field, const struct run *run)
{
    GString *out = field->out;

    if (!run->resource_count)
        return;
    start(field);
    for (size_t i = 0; i < run->resource_count; i++) {
        append_text_member(out, i ? "," : "{", run->resources[i].name);
        append(out, ":");
        append_number(out, run->resources[i].amount);
    }
    append(out, "}");
}

void write_violations(const struct field_output *field, const struct run *run)
{
    GString *out = field->out;

    if (!run->judged)
        return;
    append(start(field), "[");
    for (size_t i = 0; i < run->violation_count; i++) {
        const struct violation *violation = &run->violations[i];
        append_text_member(out,
                           i ? ",{\"constraint\":" : "{\"constraint\":", violation->constraint);
        append(out, ",\"severity\":");
        if (violation->level)
            append_text(out, violation->level);
        else
            append_number(out, violation->severity);
        append_text_member(out, ",\"evidence\":", violation->evidence);
        append(out, "}");
    }
    append(out, "]");
}

void write_tags(const struct field_output *field, const struct run *run)
{
    GString *out = field->out;

    if (!run->tag_count)
        return;
    start(field);
    for (size_t i = 0; i < run->tag_count; i++) {
        append_text_member(out, i ? "," : "{", run->tags[i].name);
        append_text_member(out, ":", run->tags[i].value);
    }
    append(out, "}");
}

/* The transcript's members are fields of the record. */
void write_transcript(const struct field_output *field, const struct run *run)
{
    const char *members = run->transcript ? strchr(run->transcript, '"') : NULL;

    if (members) {
        append(field->out, ",");
        append_bytes(field->out, members, strrchr(members, '}') - members);
    }
}
