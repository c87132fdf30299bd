/* Preloaded into a server. While the file that HOLD_SYNCS names exists, every sync takes a second longer,
   and then adds to that file a line with the path of what it synced. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int held(long call, int descriptor) {
    int record = open(getenv("HOLD_SYNCS"), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (record >= 0) {
        struct timespec left = {.tv_sec = 1};
        while (nanosleep(&left, &left)) {}
        char link[32], path[PATH_MAX] = "";
        snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
        if (readlink(link, path, sizeof path - 1) > 0) dprintf(record, "%s\n", path);
        close(record);
    }
    return syscall(call, descriptor);
}

int fsync(int descriptor) { return held(SYS_fsync, descriptor); }
int fdatasync(int descriptor) { return held(SYS_fdatasync, descriptor); }
