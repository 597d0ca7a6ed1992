#include "setup/report.h"

void hf_report_add(hf_report *report, hf_health health, const char *check, const char *fix,
                   const char *format, ...) {
    hf_buf message = {.arena = &report->req->arena};
    va_list args;
    va_start(args, format);
    hf_buf_vprintf(&message, format, args);
    va_end(args);
    *HF_PUSH(message.arena, &report->findings) =
        (hf_finding){health, check, hf_buf_text(&message), fix};
}

void hf_report_error(hf_report *report, const char *check, const char *message) {
    hf_str text = hf_str_of(message);
    size_t split = hf_str_find(text, "; ");
    const char *fix = split == HF_NOT_FOUND
                          ? "correct that, then run 'holdfast doctor' again"
                          : hf_str_copy(&report->req->arena, hf_str_from(text, split + 2));
    hf_report_add(report, HF_HEALTH_FAULT, check, fix, "%.*s",
                  HF_STR_ARG(hf_str_slice(text, 0, split)));
}
