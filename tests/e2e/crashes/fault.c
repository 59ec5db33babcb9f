/* A preloaded library that numbers the calls with which Ultragit, and whatever it starts,
 * changes files under FAULT_ROOT, and strikes at call number FAULT_AT.
 *
 * FAULT=kill   that process dies
 * FAULT=halt   so does each process that would change a file after it, as when the machine dies
 * FAULT=full   that call and all later ones that take space fail with ENOSPC
 * FAULT=tight  only that call fails, as when its own clearing up frees the space
 *
 * Each call is one record of fixed size in FAULT_LOG, so all processes share one count. */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define RECORD 256
#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum verdict { GO, FAIL, DIE };
enum need { NO_SPACE, SPACE };

/* The user's own git, which runs our hooks, is left alone. */
__attribute__((constructor)) static void arm(void) {
    if (!strncmp(program_invocation_short_name, "git-ultragit", 12)) setenv("FAULT_ARMED", "1", 1);
}

static int is(const char *fault) { return !strcmp(getenv("FAULT"), fault); }

static int exists(int folder, const char *name) {
    return !faccessat(folder, name, F_OK, AT_SYMLINK_NOFOLLOW);
}

/* The part of the path after FAULT_ROOT. With an empty name, `folder` is the file itself. */
static const char *watched(int folder, const char *name, char *path, size_t size) {
    const char *root = getenv("FAULT_ROOT");
    char link[64] = "/proc/self/cwd";
    ssize_t length = 0;
    if (!root || !getenv("FAULT_ARMED")) return NULL;
    if (folder != AT_FDCWD) snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
    if (*name != '/' && (length = readlink(link, path, PATH_MAX)) < 0) return NULL;
    snprintf(path + length, size - length, "%s%s", length && *name ? "/" : "", name);
    /* A remote is another machine. */
    if (strncmp(path, root, strlen(root)) || strstr(path, "/origin.git/")) return NULL;
    return path + strlen(root);
}

static enum verdict judge(const char *call, int folder, const char *name, enum need need) {
    char buffer[2 * PATH_MAX], record[RECORD + 1], text[RECORD];
    const char *path = watched(folder, name, buffer, sizeof buffer);
    if (!path) return GO;
    int kills = is("kill") || is("halt");
    if (!kills && need == NO_SPACE) return GO;
    snprintf(text, sizeof text, "%.40s %s %.180s", program_invocation_short_name, call, path);
    snprintf(record, sizeof record, "%-*.*s\n", RECORD - 1, RECORD - 1, text);
    int log = syscall(SYS_openat, AT_FDCWD, getenv("FAULT_LOG"), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (syscall(SYS_write, log, record, RECORD) != RECORD) abort();
    long number = lseek(log, 0, SEEK_CUR) / RECORD, at = atol(getenv("FAULT_AT"));
    close(log);
    int lasts = is("halt") || is("full");
    if (number < at || (number > at && !lasts)) return GO;
    return kills ? DIE : FAIL;
}

static int strikes(enum verdict verdict) {
    if (verdict == DIE) raise(SIGKILL);
    if (verdict == FAIL) errno = ENOSPC;
    return verdict != GO;
}

/* A call that would change nothing is no point. */
#define WRAP(call, parameters, arguments, changes, folder, name, need)        \
    int call parameters {                                                     \
        if ((changes) && strikes(judge(#call, folder, name, need))) return -1; \
        return REAL(call) arguments;                                          \
    }
#define MAKES(call, parameters, arguments, folder, name) \
    WRAP(call, parameters, arguments, !exists(folder, name), folder, name, SPACE)
#define ALTERS(call, parameters, arguments, folder, name) \
    WRAP(call, parameters, arguments, !*name || exists(folder, name), folder, name, NO_SPACE)

typedef const char *str;
MAKES(mkdir, (str a, mode_t m), (a, m), AT_FDCWD, a)
MAKES(link, (str a, str b), (a, b), AT_FDCWD, b)
MAKES(linkat, (int f, str a, int g, str b, int x), (f, a, g, b, x), g, b)
MAKES(symlink, (str a, str b), (a, b), AT_FDCWD, b)
MAKES(mkstemp64, (char *a), (a), AT_FDCWD, a)
ALTERS(rename, (str a, str b), (a, b), AT_FDCWD, a)
ALTERS(unlink, (str a), (a), AT_FDCWD, a)
ALTERS(unlinkat, (int f, str a, int x), (f, a, x), f, a)
ALTERS(rmdir, (str a), (a), AT_FDCWD, a)
ALTERS(chmod, (str a, mode_t m), (a, m), AT_FDCWD, a)
ALTERS(fchmod, (int f, mode_t m), (f, m), f, "")
ALTERS(ftruncate64, (int f, off64_t n), (f, n), f, "")

#define OPENS(call, parameters, folder, ...)                                              \
    int call parameters {                                                                 \
        int creates = flags & O_CREAT, is_nameless = (flags & O_TMPFILE) == O_TMPFILE;    \
        va_list rest;                                                                     \
        va_start(rest, flags);                                                            \
        mode_t mode = creates || is_nameless ? va_arg(rest, mode_t) : 0;                  \
        va_end(rest);                                                                     \
        int changes = is_nameless || flags & O_TRUNC || (creates && !exists(folder, name)); \
        if (changes && strikes(judge(#call, folder, name, SPACE))) return -1;             \
        return REAL(call)(__VA_ARGS__, flags, mode);                                      \
    }

OPENS(open, (str name, int flags, ...), AT_FDCWD, name)
OPENS(open64, (str name, int flags, ...), AT_FDCWD, name)
OPENS(openat, (int folder, str name, int flags, ...), folder, folder, name)
OPENS(openat64, (int folder, str name, int flags, ...), folder, folder, name)

/* A write that is struck stops halfway. */
ssize_t write(int file, const void *bytes, size_t count) {
    static int is_cut;
    if (is_cut && is_cut == file) return is_cut = 0, errno = ENOSPC, -1;
    enum verdict verdict = count ? judge("write", file, "", SPACE) : GO;
    if (verdict == GO) return REAL(write)(file, bytes, count);
    ssize_t written = REAL(write)(file, bytes, count / 2);
    strikes(verdict);
    if (written <= 0) return -1;
    is_cut = file;
    return written;
}
