/* file_items.c: the files that the agent changed and read. */
#include "brief/work/work.h"

enum {
    PATHS_PER_LINE = 10,
    MAX_CHANGED = 200,
    MAX_READ = 8
};

static void add_changed(hf_brief *brief, const hf_strings *paths, const char *label, int rank) {
    size_t listed = HF_MIN(paths->count, hf_brief_cap(brief, MAX_CHANGED));
    for (size_t first = 0; first < listed; first += PATHS_PER_LINE) {
        hf_strings line = {.items = paths->items + first,
                           .count = HF_MIN(PATHS_PER_LINE, listed - first)};
        hf_brief_add(brief,
                     (hf_brief_item){.section = HF_SECTION_FILES,
                                     .rank = first ? rank - 200 - (int)first : rank,
                                     .text = hf_strings_join(&brief->req->arena, &line, ", "),
                                     .origin = HF_ORIGIN_TOOL,
                                     .label = label});
    }
    brief->not_gathered += paths->count - listed;
}

static void add_read(const hf_work *work, hf_brief *brief, hf_map *listed) {
    hf_arena *arena = &work->req->arena;
    hf_strings read = {0};
    for (size_t i = work->entries.count; i-- > 0 && read.count < MAX_READ;) {
        const hf_entry *entry = &work->entries.items[i];
        if (hf_equal(entry->kind, HF_ENTRY_READ) && hf_work_is_live(work, entry) &&
            hf_map_mark(arena, listed, hf_str_of(entry->subject)))
            hf_strings_add(arena, &read, entry->subject);
    }
    hf_brief_add(brief, (hf_brief_item){.section = HF_SECTION_FILES,
                                        .rank = HF_RANK_BACKGROUND + 80,
                                        .text = hf_strings_join(arena, &read, ", "),
                                        .origin = HF_ORIGIN_TOOL,
                                        .label = "last read"});
}

void hf_work_add_files(const hf_work *work, hf_brief *brief) {
    hf_arena *arena = &work->req->arena;
    int64_t live_from_id = hf_work_is_main(work) ? work->dialogue.live_from_id : 0;
    hf_strings live = hf_work_edited(work, live_from_id, INT64_MAX);
    hf_strings all = hf_work_edited(work, 0, INT64_MAX);
    hf_strings earlier = {.items = live.count < all.count ? all.items + live.count : NULL,
                          .count = all.count - live.count};
    add_changed(brief, &live, "changed, latest first", HF_RANK_BINDING + 10);
    add_changed(brief, &earlier, "changed for earlier goals", HF_RANK_USEFUL);
    hf_map listed = {0};
    for (size_t i = 0; i < all.count; i++)
        hf_map_mark(arena, &listed, hf_str_of(all.items[i]));
    add_read(work, brief, &listed);
}
