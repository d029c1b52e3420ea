/* What the readers of harnesses share: picking values out of a log, putting them into a run
 * record, and reading the files beside it. */
#ifndef LOGS_FORMATS_HARNESS_H
#define LOGS_FORMATS_HARNESS_H
#include "daemon/logs/reading/reading.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The value at a dotted path, borrowed. Null and "" count as absent: NULL, or NAN. */
json_t *pick(const json_t *value, const char *path);
const char *pick_text(const json_t *value, const char *path);
double pick_number(const json_t *value, const char *path);
bool pick_is(const json_t *value, const char *path, const char *word);

/* A number, also one that is written as text. */
double number_or(const json_t *value, double otherwise);

/* A number that counts from 1; 0 when there is none. */
int pick_ordinal(const json_t *value, const char *path);

/* The first of the NULL-ended paths that has a value. */
json_t *pick_first(const json_t *value, const char *const *paths);

/* Text or a number as text, for building keys; "" for anything else. The caller frees it. */
char *pick_label(const json_t *value, const char *path);

/* A time as Unix seconds, UTC unless it says otherwise; NAN when it is none. */
double pick_time(const json_t *value, const char *path);

/* An array's last element, or NULL. */
json_t *last_of(const json_t *array);

/* An array's elements, borrowed, in the order of a number in each. The caller frees the list. */
GPtrArray *sorted_by_number(const json_t *array, const char *path);

/* Whether all the members are there, even if null. */
bool has_members(const json_t *object, const char *const *names);

/* Each sets a member, unless the value is absent. They take a reference of their own. */
void put(json_t *object, const char *key, json_t *value);
void put_text(json_t *object, const char *key, const char *text);
void put_format(json_t *object, const char *key, const char *format, ...) PRINTF_LIKE(3);
void put_number(json_t *object, const char *key, double number);

/* Sets the last part of a path, for a file whose place is incidental but whose choice is not. */
void put_file_name(json_t *object, const char *key, const char *path);

/* Copies the named members that have a value. */
void put_members(json_t *object, const json_t *from, const char *const *names);

/* The object under key, made when it is missing. */
json_t *put_object(json_t *object, const char *key);

/* The agent's settings, after they were noted as those that format 1 of the store read. */
json_t *settings_since_format_1(json_t *agent);

/* Notes a field of the run as what format 1 read, before it is given another value. */
void keep_as_former(json_t *run, const char *field);

/* Some logs use one id for several questions. The first keeps the task's name, and each other gets
 * its digest added. `seen` is an object that lasts for the log. */
void tell_questions_apart(json_t *run, json_t *seen, const char *digest);

/* Adds to one of a run's resources. Harnesses write 0 for unknown, so that is left out. */
void add_resource(json_t *run, const char *name, double amount);

/* Marks a run "error" or "excluded". */
void put_ungraded(json_t *run, const char *status, const char *reason);

/* Marks a run "error". Of the message only the exception's class is kept, since the rest can quote
 * a prompt or a key. */
void put_failure(json_t *run, const char *message);

/* An object's keys, as "a, b, c", up to a length that suits a message. The caller frees it. */
char *list_keys(const json_t *object);

/* Refuses a --scorer that is neither "reward" nor a key of the other rewards. */
bool refuse_reward(struct reading *reading, const json_t *others);

/* Adds one to the count of key in an object of counts, and returns the count. */
json_int_t count_up(json_t *counts, const char *key);

/* The named parts of a file beside the source, or NULL. One that is damaged draws a notice. */
json_t *read_beside(struct reading *reading, const char *relative, const char *const *lines);
/* The same, and under --transcripts the copies that transcript_lines name. */
json_t *read_beside_with_transcript(struct reading *reading, const char *relative,
                                    const char *const *lines, const char *const *transcript_lines);
/* An array of all the file's objects; transcript_lines may be NULL. */
json_t *read_lines_beside(struct reading *reading, const char *relative, const char *const *lines,
                          const char *const *transcript_lines);
/* A file's text, or NULL. The caller frees it. */
char *read_text_beside(struct reading *reading, const char *relative);
void notice_damaged(struct reading *reading, const struct error *cause);

/* Rejects a record that lacks what every one of its format has. */
bool reject_foreign(struct reading *reading, const struct record *record, const char *missing);

/* Scans a source whose top-level records are runs, keeping the named parts. */
void scan_records(struct reading *reading, const char *const *lines,
                  const char *const *transcript_lines, record_handler *handle, void *context);
#endif
