#include "daemon/logs/record/write.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { DECIMALS = 6, MILLION = 1000000 };

static inline void put_bytes(GString *out, const char *bytes, size_t size)
{
    if (out->len + size >= out->allocated_len) {
        g_string_append_len(out, bytes, size);
        return;
    }
    memcpy(out->str + out->len, bytes, size);
    out->len += size;
    out->str[out->len] = '\0';
}

static inline void put(GString *out, const char *json)
{
    put_bytes(out, json, strlen(json));
}

static void put_text(GString *out, const char *text)
{
    put(out, "\"");
    for (const char *p = text;; p++) {
        if ((unsigned char)*p >= ' ' && *p != '"' && *p != '\\')
            continue;
        put_bytes(out, text, p - text);
        if (!*p)
            break;
        if (*p == '"' || *p == '\\')
            g_string_append_c(g_string_append_c(out, '\\'), *p);
        else
            g_string_append_printf(out, "\\u%04x", *p);
        text = p + 1;
    }
    put(out, "\"");
}

/* `before`, then the digits, with zeros in front up to width. */
static void put_digits(GString *out, const char *before, uint64_t number, int width)
{
    char digits[24], *end = digits + sizeof digits, *p = end;
    while (number || end - p < width) {
        *--p = (char)('0' + number % 10);
        number /= 10;
    }
    put(out, before);
    put_bytes(out, p, end - p);
}

static void put_millionths(GString *out, uint64_t millionths)
{
    int width = DECIMALS;
    if (!millionths)
        return;
    for (; millionths % 10 == 0; width--)
        millionths /= 10;
    put_digits(out, ".", millionths, width);
}

/* Most numbers in logs have few decimals, and those are written without printf. */
static void put_number(GString *out, double number)
{
    double size = fabs(number), millionths = rint(size * MILLION);
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (size < 1e9 && millionths / MILLION == size) {
        put_digits(out, number < 0 ? "-" : "", (uint64_t)millionths / MILLION, 1);
        put_millionths(out, (uint64_t)millionths % MILLION);
    } else {
        put(out, g_ascii_dtostr(text, sizeof text, number));
    }
}

static inline void put_text_member(GString *out, const char *start, const char *text)
{
    if (text) {
        put(out, start);
        put_text(out, text);
    }
}

static inline void put_number_member(GString *out, const char *start, double number)
{
    if (!isnan(number)) {
        put(out, start);
        put_number(out, number);
    }
}

static void put_time(GString *out, int64_t microseconds)
{
    int64_t fraction = (microseconds % MILLION + MILLION) % MILLION;
    time_t seconds = (microseconds - fraction) / MILLION;
    struct tm parts;

    gmtime_r(&seconds, &parts);
    put_digits(out, ",\"finished_at\":\"", parts.tm_year + 1900, 4);
    put_digits(out, "-", parts.tm_mon + 1, 2);
    put_digits(out, "-", parts.tm_mday, 2);
    put_digits(out, "T", parts.tm_hour, 2);
    put_digits(out, ":", parts.tm_min, 2);
    put_digits(out, ":", parts.tm_sec, 2);
    put_millionths(out, fraction);
    put(out, "Z\"");
}

static void put_identity(GString *out, const struct run *run)
{
    const char *details = run->agent_details ? strchr(run->agent_details, '"') : NULL;

    put_text_member(out, details ? "{\"agent\":{\"name\":" : "{\"agent\":", run->agent);
    if (details) {
        put(out, ",");
        put(out, details);
    }
    put_text_member(out, ",\"benchmark\":", run->benchmark);
    put_text_member(out, ",\"task\":", run->task);
    put_text_member(out, ",\"group\":", run->group);
    put_text_member(out, ",\"id\":", run->id);
    if (run->trial != RUN_NO_TRIAL)
        put_digits(out, ",\"trial\":", run->trial, 1);
    put_text_member(out, ",\"batch\":", run->batch);
    if (run->condition != CONDITION_BASELINE)
        put_text_member(out, ",\"condition\":", condition_names[run->condition]);
    put_text_member(out, ",\"variant\":", run->variant);
}

static void put_outcome(GString *out, const struct run *run)
{
    if (run->status == RUN_GRADED)
        put(out, run->success ? ",\"success\":true" : ",\"success\":false");
    else
        put_text_member(out, ",\"status\":", run_status_names[run->status]);
    put_text_member(out, ",\"reason\":", run->reason);
    put_number_member(out, ",\"score\":", run->score);
    put_number_member(out, ",\"confidence\":", run->confidence);
    if (run->abstained != ABSTENTION_UNKNOWN)
        put(out, run->abstained == ABSTENTION_YES ? ",\"abstained\":true" : ",\"abstained\":false");
    if (run->rubric) {
        put(out, ",\"rubric\":");
        put(out, run->rubric);
    }
}

static void put_actions(GString *out, const struct run *run)
{
    put(out, ",\"actions\":[");
    for (size_t i = 0; i < run->action_count; i++) {
        const struct action *action = &run->actions[i];
        put(out, i ? "," : "");
        put_text_member(out, action->failed ? "{\"name\":" : "", action->name);
        put(out, action->failed ? ",\"error\":true}" : "");
    }
    put(out, "]");
}

static void put_violations(GString *out, const struct run *run)
{
    put(out, ",\"violations\":[");
    for (size_t i = 0; i < run->violation_count; i++) {
        const struct violation *violation = &run->violations[i];
        put_text_member(out, i ? ",{\"constraint\":" : "{\"constraint\":", violation->constraint);
        if (violation->level)
            put_text_member(out, ",\"severity\":", violation->level);
        else
            put_number_member(out, ",\"severity\":", violation->severity);
        put_text_member(out, ",\"evidence\":", violation->evidence);
        put(out, "}");
    }
    put(out, "]");
}

void run_write_json(GString *out, const struct run *run)
{
    put_identity(out, run);
    put_outcome(out, run);
    if (run->finished_at != RUN_NO_TIME)
        put_time(out, run->finished_at);
    if (run->has_actions)
        put_actions(out, run);
    for (size_t i = 0; i < run->resource_count; i++) {
        put_text_member(out, i ? "," : ",\"resources\":{", run->resources[i].name);
        put_number_member(out, ":", run->resources[i].amount);
    }
    put(out, run->resource_count ? "}" : "");
    if (run->judged)
        put_violations(out, run);
    for (size_t i = 0; i < run->tag_count; i++) {
        put_text_member(out, i ? "," : ",\"tags\":{", run->tags[i].name);
        put_text_member(out, ":", run->tags[i].value);
    }
    put(out, run->tag_count ? "}}" : "}");
}
