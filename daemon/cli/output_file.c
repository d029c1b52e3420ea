#include "daemon/cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_is_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* Hidden, so that a watched directory does not read it. */
static char *name_aside(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    return g_build_filename(directory, ".relix-XXXXXX", NULL);
}

bool output_open(struct output *output, const char *path, mode_t mode, struct error *err)
{
    struct stat status;
    int fd;

    *output = (struct output){stdout, "standard output"};
    if (output_is_stdout(path))
        return true;
    output->path = path;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    } else {
        output->unfinished = name_aside(path);
        fd = g_mkstemp_full(output->unfinished, O_WRONLY | O_CLOEXEC, (int)mode);
    }
    if (fd >= 0 && (output->stream = fdopen(fd, "w")))
        return true;
    error_errno(err, "cannot write %s", path);
    g_free(output->unfinished);
    return false;
}

/* A reader that has seen enough, such as head, is no failure. */
static bool keep(const struct output *output)
{
    if (fflush(output->stream) != 0)
        return errno == EPIPE;
    return !output->unfinished ||
           (fsync(fileno(output->stream)) == 0 && rename(output->unfinished, output->path) == 0);
}

bool output_close(struct output *output, bool succeeded, struct error *err)
{
    bool kept = succeeded && (keep(output) || error_errno(err, "cannot write %s", output->path));

    if (!kept && output->unfinished)
        unlink(output->unfinished);
    if (output->stream != stdout)
        fclose(output->stream);
    g_free(output->unfinished);
    return kept;
}
