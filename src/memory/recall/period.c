#include "memory/recall/period.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <time.h>

static const char MONTHS[] =
    "january february march april may june july august september october november december";
static const char WEEKDAYS[] = "sunday monday tuesday wednesday thursday friday saturday";
static const char COUNTS[] = "one two three four five six seven eight nine ten";
static const char ORDINALS[] = "first second third fourth";

static const double DAYS_TO_FADE_AFTER = 5;
static const double DAYS_TO_FADE_BEFORE = 2;

typedef struct {
    hf_strings words;
    size_t at;
    struct tm today;
} reader;

static struct tm date_of(int64_t time_ms) {
    time_t seconds = (time_t)(time_ms / HF_SECOND_MS);
    struct tm date = {0};
    gmtime_r(&seconds, &date);
    return date;
}

static hf_strings words_of(hf_arena *arena, hf_str text) {
    char *folded = hf_text_fold(arena, text);
    for (char *at = folded; *at; at++)
        if (!hf_is_word(*at) && !(*at == '-' && at > folded && hf_is_digit(at[-1])))
            *at = ' ';
    return hf_strings_split(arena, hf_str_of(folded), ' ');
}

/* Empty past either end. */
static hf_str word_at(const reader *in, int offset) {
    size_t at = in->at + (size_t)offset;
    return hf_str_of(at < in->words.count ? in->words.items[at] : "");
}

/* From 1; 0 if it is not there. */
static int place_among(hf_str word, const char *names, bool may_be_short) {
    int place = 1;
    for (hf_str rest = hf_str_of(names), name; hf_str_next(&rest, ' ', &name); place++)
        if (hf_str_equal(word, name) ||
            (may_be_short && hf_str_equal(word, hf_str_slice(name, 0, 3))))
            return place;
    return 0;
}

static int number_within(hf_str word, int min, int max) {
    int64_t number;
    return hf_str_to_int(word, &number) && number >= min && number <= max ? (int)number : 0;
}

static int year_in(hf_str word) {
    return number_within(word, 1971, 2099);
}

static int day_in(hf_str word) {
    if (word.len > 2 && hf_str_among(hf_str_from(word, word.len - 2), "st nd rd th"))
        word.len -= 2;
    return number_within(word, 1, 31);
}

static int count_in(hf_str word) {
    if (hf_str_among(word, "a an"))
        return 1;
    return HF_MAX(number_within(word, 1, 999), place_among(word, COUNTS, false));
}

static hf_period days(int year, int month, int day, int count) {
    int64_t from_ms = hf_time_of_date(year, month, day);
    return (hf_period){from_ms, from_ms + count * HF_DAY_MS};
}

static hf_period months(int year, int month, int count) {
    return (hf_period){hf_time_of_date(year, month, 1), hf_time_of_date(year, month + count, 1)};
}

static hf_period read_iso_date(const reader *in) {
    hf_str word = word_at(in, 0);
    int year = year_in(hf_str_slice(word, 0, 4));
    int month = number_within(hf_str_slice(word, 5, 7), 1, 12);
    if (!year || !month || word.ptr[4] != '-')
        return (hf_period){0};
    int day = number_within(hf_str_slice(word, 8, 10), 1, 31);
    return day ? days(year, month, day, 1) : months(year, month, 1);
}

/* "early May", "the second week of May", or all of it. */
static hf_period part_of_month(const reader *in, int year, int month) {
    int back = hf_str_is(word_at(in, -1), "of") ? -2 : -1;
    hf_str part = word_at(in, back);
    if (hf_str_among(part, "week weekend")) {
        part = word_at(in, back - 1);
        int week = place_among(part, ORDINALS, false);
        if (week)
            return days(year, month, week * 7 - 6, 8);
    }
    if (hf_str_among(part, "early beginning start"))
        return days(year, month, 1, 10);
    if (hf_str_among(part, "mid middle"))
        return days(year, month, 10, 11);
    if (hf_str_among(part, "late end") || (back == -2 && hf_str_is(part, "last")))
        return days(year, month, 21, 10);
    return months(year, month, 1);
}

static hf_period read_named_month(reader *in) {
    int month = place_among(word_at(in, 0), MONTHS, true);
    if (!month)
        return (hf_period){0};
    int day_after = day_in(word_at(in, 1));
    int day =
        day_after ? day_after : day_in(word_at(in, hf_str_is(word_at(in, -1), "of") ? -2 : -1));
    int year = year_in(word_at(in, day_after ? 2 : 1));
    if (!day && !year &&
        !hf_str_among(word_at(in, -1), "in of during since from last this early mid late"))
        return (hf_period){0};
    int latest_year = in->today.tm_year + 1900 - (month > in->today.tm_mon + 1);
    int in_year = year ? year : latest_year;
    hf_period period = day ? days(in_year, month, day, 1) : part_of_month(in, in_year, month);
    period.any_year = !year && !hf_str_among(word_at(in, -1), "since last this");
    if (year)
        in->at += day_after ? 2 : 1;
    return period;
}

/* The day, week, month or year that lies `back` of them before the present one. */
static hf_period unit_before(const reader *in, hf_str unit, int back) {
    int year = in->today.tm_year + 1900;
    int month = in->today.tm_mon + 1;
    int monday = in->today.tm_mday - (in->today.tm_wday + 6) % 7;
    if (hf_str_among(unit, "day days night"))
        return days(year, month, in->today.tm_mday - back, 1);
    if (hf_str_among(unit, "week weeks"))
        return days(year, month, monday - 7 * back, 7);
    if (hf_str_among(unit, "month months"))
        return months(year - back / 12 - 1, month + 12 - back % 12, 1);
    if (hf_str_among(unit, "year years") && year - back > 1970)
        return months(year - back, 1, 12);
    return (hf_period){0};
}

static hf_period until_today(const reader *in, hf_period period) {
    if (period.to_ms)
        period.to_ms = unit_before(in, hf_str_of("day"), 0).to_ms;
    return period;
}

static hf_period read_relative_time(const reader *in) {
    hf_str word = word_at(in, 0);
    hf_str next = word_at(in, 1);
    int weekday = place_among(next, WEEKDAYS, false);
    if (hf_str_among(word, "today yesterday"))
        return unit_before(in, hf_str_of("day"), hf_str_is(word, "yesterday"));
    if (weekday && hf_str_among(word, "last on since"))
        return unit_before(in, hf_str_of("day"), (in->today.tm_wday + 7 - weekday) % 7 + 1);
    if (hf_str_among(word, "last past") && count_in(next))
        return until_today(in, unit_before(in, word_at(in, 2), count_in(next)));
    if (hf_str_is(word, "past"))
        return until_today(in, unit_before(in, next, 1));
    if (hf_str_among(word, "last this") && !hf_str_among(word_at(in, 2), "of before"))
        return unit_before(in, next, hf_str_is(word, "last"));
    if (count_in(word) && hf_str_is(word_at(in, 2), "ago"))
        return unit_before(in, next, count_in(word));
    return (hf_period){0};
}

static hf_period read_period(reader *in) {
    hf_period period = read_iso_date(in);
    if (!period.to_ms)
        period = read_named_month(in);
    if (!period.to_ms)
        period = read_relative_time(in);
    if (!period.to_ms && year_in(word_at(in, 0)) &&
        hf_str_among(word_at(in, -1), "in of during since from spring summer autumn fall winter"))
        period = months(year_in(word_at(in, 0)), 1, 12);
    return period;
}

static hf_period span_of(hf_period first, hf_period second) {
    if (!first.to_ms || (first.any_year && !second.any_year))
        return second;
    if (second.any_year && !first.any_year)
        return first;
    return (hf_period){HF_MIN(first.from_ms, second.from_ms), HF_MAX(first.to_ms, second.to_ms),
                       first.any_year};
}

hf_period hf_period_find(hf_arena *arena, hf_str text, int64_t now_ms, int64_t utc_offset_ms) {
    reader in = {.words = words_of(arena, text), .today = date_of(now_ms + utc_offset_ms)};
    hf_period all = {0};
    for (; in.at < in.words.count; in.at++) {
        bool runs_on = hf_str_is(word_at(&in, -1), "since") || hf_str_is(word_at(&in, 0), "since");
        hf_period period = read_period(&in);
        if (period.to_ms)
            all = span_of(all, runs_on ? until_today(&in, period) : period);
    }
    if (all.to_ms) {
        all.from_ms -= utc_offset_ms;
        all.to_ms -= utc_offset_ms;
    }
    return all;
}

double hf_period_closeness(const hf_period *period, int64_t at_ms) {
    if (!period->to_ms)
        return 0;
    double at = (double)(at_ms - period->from_ms) / HF_DAY_MS;
    double length = (double)(period->to_ms - period->from_ms) / HF_DAY_MS;
    if (period->any_year)
        at = remainder(at, 365.25);
    if (at >= 0 && at < length)
        return 1;
    double fading = at < 0 ? -at / DAYS_TO_FADE_BEFORE : (at - length) / DAYS_TO_FADE_AFTER;
    return fading < 3 ? 0.9 * exp(-fading) : 0;
}
