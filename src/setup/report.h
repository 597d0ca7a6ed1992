/* report.h: what `doctor` found. */
#pragma once

#include "store/request.h"

typedef enum {
    HF_HEALTH_OK,
    HF_HEALTH_WARNING, /* Worth knowing, but nothing is damaged. */
    HF_HEALTH_FAULT
} hf_health;

typedef struct {
    hf_health health;
    const char *check; /* "store", "hooks". */
    const char *message;
    const char *fix; /* NULL if all is well. */
} hf_finding;

typedef struct {
    hf_req *req;
    HF_LIST(hf_finding) findings;
} hf_report;

void hf_report_add(hf_report *report, hf_health health, const char *check, const char *fix,
                   const char *format, ...) HF_PRINTF(5, 6);

/* A fault from an error, whose message is "cause; remedy". */
void hf_report_error(hf_report *report, const char *check, const char *message);
