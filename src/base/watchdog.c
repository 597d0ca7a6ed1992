#include "base/watchdog.h"

#include "base/file.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

/* File-level state, because a signal handler can reach nothing else. */
static const char *volatile answer_bytes;
static volatile size_t answer_len;
static const char *volatile log_path;
static char log_stamp[64];

static void write_line(int fd, const char *prefix, const char *reason) {
    hf_file_write_all(fd, hf_str_of(prefix));
    hf_file_write_all(fd, hf_str_of(reason));
    hf_file_write_all(fd, hf_str_of(HF_WATCHDOG_ENDING));
}

void hf_watchdog_give_up(const char *reason) {
    hf_file_write_all(STDOUT_FILENO, (hf_str){answer_bytes, answer_len});
    write_line(STDERR_FILENO, "holdfast: ", reason);
    int log = log_path ? open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK, 0600) : -1;
    if (log >= 0)
        write_line(log, log_stamp, reason);
    _exit(0);
}

static void on_signal(int number) {
    hf_watchdog_give_up(number == SIGALRM ? "the hook ran past its deadline (hook.deadline_ms)"
                                          : "the hook crashed, which is a bug in holdfast");
}

void hf_watchdog_start(int64_t time_ms) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGALRM, &action, NULL);
#ifndef __SANITIZE_ADDRESS__
    /* A stack of its own lets the handler run after a stack overflow. */
    static char stack[64 * 1024];
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < HF_COUNT(crashes); i++)
        sigaction(crashes[i], &action, NULL);
#endif
    hf_watchdog_set_time(time_ms);
}

void hf_watchdog_set_time(int64_t time_ms) {
    time_ms = HF_MAX(time_ms, 1);
    struct itimerval timer = {.it_value = {time_ms / 1000, time_ms % 1000 * 1000}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

void hf_watchdog_set_answer(hf_str answer) {
    answer_len = 0;
    answer_bytes = answer.ptr;
    answer_len = answer.len;
}

void hf_watchdog_set_log(const char *path, const char *stamp) {
    log_path = NULL;
    snprintf(log_stamp, sizeof log_stamp, "%s ", stamp);
    log_path = path;
}
