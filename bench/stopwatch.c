/* stopwatch.c: times a program against an empty process, turn and turn about.
 *
 * Usage: stopwatch INPUT... -- PROGRAM [ARGUMENT...]
 * Runs the program once for each input file and prints, for each run, its microseconds, those of
 * the empty process, and its peak resident kilobytes. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static long time_run(char **argv, const char *input, struct rusage *usage) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    pid_t pid;
    int status = 0;
    long started_us = now_us();
    if (posix_spawn(&pid, argv[0], &actions, NULL, argv, environ) != 0 ||
        wait4(pid, &status, 0, usage) < 0 || status != 0) {
        fprintf(stderr, "stopwatch: %s failed\n", argv[0]);
        exit(1);
    }
    long elapsed_us = now_us() - started_us;
    posix_spawn_file_actions_destroy(&actions);
    return elapsed_us;
}

int main(int argc, char **argv) {
    int divider = 1;
    while (divider < argc && strcmp(argv[divider], "--") != 0)
        divider++;
    if (divider + 1 >= argc) {
        fputs("usage: stopwatch INPUT... -- PROGRAM [ARGUMENT...]\n", stderr);
        return 2;
    }
    char *empty[] = {"/bin/true", NULL};
    for (int i = 1; i < divider; i++) {
        struct rusage usage;
        long empty_us = time_run(empty, argv[i], &usage);
        long program_us = time_run(argv + divider + 1, argv[i], &usage);
        printf("%ld %ld %ld\n", program_us, empty_us, usage.ru_maxrss);
    }
    return 0;
}
