/* period.h: the time that a query names: "on 3 May", "in 2025", "last week", "2 days ago". */
#pragma once

#include "base/str.h"

typedef struct {
    int64_t from_ms;
    int64_t to_ms; /* Just past its end; 0 if no time was named. */
    bool any_year; /* "in May": it comes round every year. */
} hf_period;

/* Days begin `utc_offset_ms` before they do in UTC. Several dates give the span of them all. */
hf_period hf_period_find(hf_arena *arena, hf_str text, int64_t now_ms, int64_t utc_offset_ms);

/* 1 inside the period, and falling to 0 outside it: slowly after it, since things are often written
 * down some days later. */
double hf_period_closeness(const hf_period *period, int64_t at_ms);
