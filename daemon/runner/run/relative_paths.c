#include "daemon/runner/run/relative_paths.h"

#include <glib.h>
#include <string.h>

/* NULL unless the word is a relative path of a file that exists. */
static char *absolute_path(const char *word)
{
    if (g_path_is_absolute(word) || !strpbrk(word, "./") ||
        !g_file_test(word, G_FILE_TEST_IS_REGULAR))
        return NULL;
    return g_canonicalize_filename(word, NULL);
}

char **relative_paths_in_words(char *const *words)
{
    char **resolved = g_new0(char *, g_strv_length((char **)words) + 1);
    for (size_t i = 0; words[i]; i++)
        resolved[i] = absolute_path(words[i]) ?: g_strdup(words[i]);
    return resolved;
}

static gboolean replace_path(const GMatchInfo *match, GString *out, void *unused)
{
    g_autofree char *word = g_match_info_fetch(match, 0);
    g_autofree char *absolute = absolute_path(word);
    g_autofree char *quoted = absolute ? g_shell_quote(absolute) : NULL;
    (void)unused;

    g_string_append(out, quoted ?: word);
    return FALSE;
}

char *relative_paths_in_script(const char *script)
{
    g_autoptr(GRegex) program =
        g_regex_new("^\\s*\\K[\\w.-]*/[\\w./-]+(?!\\S)"
                    "|(?:^|\\G)\\s*(?:(?:python[\\d.]*|node|bash|sh|ruby|perl)\\s+)?\\K[\\w./-]+"
                    "\\.(?:py|[cm]?js|sh|rb|pl)(?!\\S)",
                    G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(program, script, -1, 0, 0, replace_path, NULL, NULL);
}
