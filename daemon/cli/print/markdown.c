#include "daemon/cli/print/markdown.h"

#include <stdio.h>
#include <string.h>

#include "daemon/base/text.h"

/* Punctuation is escaped unless it can mean nothing where it stands, so that the source reads
 * well too. A point or a colon before a word is escaped because it could make a link. */
static bool is_inert(const char *start, const char *at)
{
    bool ends_word = at[1] == '\0' || at[1] == ' ';
    bool follows_word = at > start && g_ascii_isalnum(at[-1]);
    bool follows_list_number = at > start && start + strspn(start, " 0123456789") == at;

    if (*at == '_' || *at == '-')
        return follows_word && g_ascii_isalnum(at[1]);
    if (*at == '<' || *at == '>')
        return at > start && at[1] == '=' && at[2] == ' ';
    if (follows_list_number && (*at == '.' || *at == ')'))
        return false;
    if (*at == '.' || *at == ':')
        return ends_word || (at > start && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]));
    return strchr(",;()%'\"=/?", *at) != NULL;
}

/* Mentions, references and bare links are looked for in the parsed text, where a backslash is
 * gone. An invisible word joiner after the mark stops them. */
static bool is_found_after_parsing(const char *start, const char *at)
{
    return *at == '@' || *at == '#' || g_str_has_prefix(at, ":/") ||
           (at - start >= 3 && g_ascii_strncasecmp(at - 3, "www.", 4) == 0);
}

void markdown_print(const char *before, const char *text, const char *after)
{
    g_autofree char *safe = g_strstrip(text_printable(text));

    fputs(before, stdout);
    for (const char *at = safe; *at; at++) {
        if (!g_ascii_ispunct(*at) || is_inert(safe, at))
            putchar(*at);
        else if (*at == '<')
            fputs("&lt;", stdout);
        else if (is_found_after_parsing(safe, at))
            printf("\\%c&#8288;", *at);
        else
            printf("\\%c", *at);
    }
    fputs(after, stdout);
}

void markdown_print_list(const GPtrArray *sentences)
{
    for (size_t i = 0; i < sentences->len; i++)
        markdown_print("- ", sentences->pdata[i], "\n");
}
