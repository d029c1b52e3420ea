/* A run starts in an empty directory, where a relative path such as agent.py names nothing. These
 * make absolute the paths in a command that name a file in the current directory. */
#ifndef RUNNER_RUN_RELATIVE_PATHS_H
#define RUNNER_RUN_RELATIVE_PATHS_H

/* Any word with a dot or a slash may be such a path. Free the result with g_strfreev. */
char **relative_paths_in_words(char *const *words);

/* Only a shell command's program or script is looked at, since its other words may name what the
 * agent wrote. The caller frees the result. */
char *relative_paths_in_script(const char *script);
#endif
