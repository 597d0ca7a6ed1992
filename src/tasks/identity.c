#include "tasks/identity.h"

#include "base/id.h"
#include "tasks/file/document.h"
#include "tasks/likeness.h"

enum {
    MAX_COMPARISONS = 40000,
    BY_ID = 1,
    BY_KEY = 2,
    BY_FILE = 4,
    BY_CONTEXT = 8,
    BY_TWIN = 16,
    BY_STATUS = 32,
    WITH_GONE = 64,
};

static const unsigned PASSES[] = {
    BY_ID | BY_KEY | WITH_GONE,
    BY_KEY | BY_FILE | BY_CONTEXT | BY_TWIN | BY_STATUS,
    BY_KEY | BY_FILE | BY_CONTEXT | BY_STATUS,
    BY_KEY | BY_FILE | BY_CONTEXT,
    BY_KEY | BY_FILE,
    BY_KEY,
    BY_ID | WITH_GONE,
    BY_KEY | BY_FILE | BY_CONTEXT | WITH_GONE,
    BY_KEY | WITH_GONE,
};

static uint64_t mix(uint64_t hash, uint64_t value) {
    return hf_hash((hf_str){(const char *)&value, sizeof value}, hash);
}

static hf_str as_key(hf_arena *arena, uint64_t hash) {
    uint64_t *kept = HF_NEW(arena, uint64_t, 1);
    *kept = hash;
    return (hf_str){(const char *)kept, sizeof *kept};
}

/* A heading that gives a status is no context: tasks move between those. */
static uint64_t context_of(const hf_task *task) {
    if (task->parent)
        return hf_hash(hf_str_of(task->parent->key), 0);
    const hf_task_section *section = task->section;
    while (section->parent && section->giver == section && section->role == HF_UNDER_STATUS)
        section = section->parent;
    return hf_hash(section->name, 1);
}

hf_sightings hf_sightings_of(hf_arena *arena, const hf_tasks *tasks) {
    hf_sightings all = {HF_NEW(arena, hf_sighting, tasks->count), tasks->count, tasks->count};
    hf_map latest_twin = {0};
    for (size_t i = 0; i < tasks->count; i++) {
        hf_task *task = tasks->items[i];
        hf_sighting *now = &all.items[i];
        *now = (hf_sighting){.file = task->file,
                             .key = hf_hash(hf_str_of(task->key), 0),
                             .context = context_of(task),
                             .status = task->status,
                             .title = task->title,
                             .origin = HF_ORIGIN_TEAM,
                             .task = task};
        uint64_t place = hf_hash(hf_str_of(now->file), mix(now->key, now->context));
        void **twin = hf_map_entry(arena, &latest_twin, as_key(arena, place));
        now->twin = *twin ? ((hf_sighting *)*twin)->twin + 1 : 0;
        *twin = now;
    }
    return all;
}

static uint64_t signature(const hf_sighting *sighting, unsigned pass) {
    const char *id = sighting->task ? sighting->task->written_id : sighting->id;
    uint64_t hash = pass & BY_KEY ? sighting->key : 0;
    if (pass & BY_ID)
        hash = hf_hash(hf_str_of(id), hash);
    if (pass & BY_FILE)
        hash = hf_hash(hf_str_of(sighting->file), hash);
    if (pass & BY_CONTEXT)
        hash = mix(hash, sighting->context);
    if (pass & BY_TWIN)
        hash = mix(hash, (uint64_t)sighting->twin);
    return pass & BY_STATUS ? mix(hash, sighting->status) : hash;
}

static void pair(hf_sighting *before, hf_sighting *now) {
    before->match = now;
    now->match = before;
}

typedef HF_LIST(hf_sighting *) unpaired;

typedef struct waiting {
    hf_sighting *sighting;
    struct waiting *next;
} waiting;

static void run_pass(hf_arena *arena, const unpaired *earlier, const unpaired *present,
                     unsigned pass) {
    hf_map queues = {0};
    for (size_t i = earlier->count; i-- > 0;) {
        hf_sighting *before = earlier->items[i];
        if (before->gone_ms && !(pass & WITH_GONE))
            continue;
        void **head = hf_map_entry(arena, &queues, as_key(arena, signature(before, pass)));
        waiting *entry = HF_NEW(arena, waiting, 1);
        *entry = (waiting){before, *head};
        *head = entry;
    }
    for (size_t i = 0; i < present->count && queues.count > 0; i++) {
        hf_sighting *now = present->items[i];
        if (pass & BY_ID && !now->task->written_id)
            continue;
        void **head = hf_map_entry(arena, &queues, as_key(arena, signature(now, pass)));
        const waiting *first = *head;
        if (first) {
            pair(first->sighting, now);
            *head = first->next;
        }
    }
}

static void drop_paired(unpaired *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!list->items[i]->match)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

typedef struct {
    hf_sighting *before;
    hf_sighting *now;
    double likeness;
} rewording;

static int likest_first(const void *a, const void *b) {
    const rewording *first = a;
    const rewording *second = b;
    if (first->likeness != second->likeness)
        return first->likeness > second->likeness ? -1 : 1;
    return (first->now > second->now) - (first->now < second->now);
}

static void match_rewordings(const hf_task_words *words, const unpaired *earlier,
                             const unpaired *present) {
    hf_gist *gists = NULL;
    HF_LIST(rewording) found = {0};
    for (size_t i = 0, compared = 0; i < earlier->count && compared < MAX_COMPARISONS; i++) {
        hf_sighting *before = earlier->items[i];
        if (before->gone_ms || present->count == 0)
            continue;
        if (!gists) {
            gists = HF_NEW(words->arena, hf_gist, present->count);
            for (size_t j = 0; j < present->count; j++)
                gists[j] = hf_gist_of(words, present->items[j]->title);
        }
        hf_gist gist = hf_gist_of(words, before->title);
        for (size_t j = 0; j < present->count; j++, compared++) {
            double likeness = hf_gist_rewording(&gist, &gists[j]);
            if (likeness > 0 && !present->items[j]->task->written_id)
                *HF_PUSH(words->arena, &found) = (rewording){before, present->items[j], likeness};
        }
    }
    HF_SORT(&found, likest_first);
    for (size_t i = 0; i < found.count; i++)
        if (!found.items[i].before->match && !found.items[i].now->match)
            pair(found.items[i].before, found.items[i].now);
}

static int by_twin(const void *a, const void *b) {
    const hf_sighting *first = *(const hf_sighting *const *)a;
    const hf_sighting *second = *(const hf_sighting *const *)b;
    if (first->twin != second->twin)
        return first->twin < second->twin ? -1 : 1;
    return (first > second) - (first < second);
}

void hf_identity_match(const hf_task_words *words, hf_sightings *earlier, hf_sightings *present) {
    unpaired old = {0};
    unpaired new = {0};
    bool has_written_ids = false;
    bool has_twins = false;
    for (size_t i = 0; i < earlier->count; i++) {
        *HF_PUSH(words->arena, &old) = &earlier->items[i];
        has_twins |= earlier->items[i].twin > 0;
    }
    for (size_t i = 0; i < present->count; i++) {
        hf_sighting *now = &present->items[i];
        for (size_t j = 0; now->id && j < earlier->count; j++)
            if (hf_equal(now->id, earlier->items[j].id))
                pair(&earlier->items[j], now);
        *HF_PUSH(words->arena, &new) = now;
        has_written_ids |= now->task->written_id != NULL;
    }
    if (has_twins)
        HF_SORT(&old, by_twin);
    for (size_t i = 0; i <= HF_COUNT(PASSES); i++) {
        drop_paired(&old);
        drop_paired(&new);
        if (i == HF_COUNT(PASSES))
            match_rewordings(words, &old, &new);
        else if (new.count > 0 && (has_written_ids || !(PASSES[i] & BY_ID)))
            run_pass(words->arena, &old, &new, PASSES[i]);
    }
}

const char *hf_id_of_hash(hf_arena *arena, char kind, uint64_t hash) {
    static const char alphabet[] = "0123456789abcdefghjkmnpqrstvwxyz";
    char *id = HF_NEW(arena, char, HF_SHORT_ID_LENGTH + 1);
    id[0] = kind;
    id[1] = alphabet[hash % 10];
    hash /= 10;
    for (size_t i = 2; i < HF_SHORT_ID_LENGTH; i++, hash /= 32)
        id[i] = alphabet[hash % 32];
    return id;
}

/* Where two tasks have one id in the file, as after a merge, the one that had it keeps it. */
static void assign_known(hf_arena *arena, hf_map *taken, hf_sightings *present) {
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < present->count; i++) {
            hf_sighting *now = &present->items[i];
            const char *written = now->task->written_id;
            const char *had = now->match ? now->match->id : NULL;
            const char *choices[] = {hf_equal(written, had) ? had : NULL, written, had};
            const char *id = choices[round];
            if (id && !now->task->id && hf_map_mark(arena, taken, hf_str_of(id)))
                now->task->id = id;
        }
    }
}

void hf_identity_assign(hf_arena *arena, const hf_sightings *earlier, hf_sightings *present) {
    hf_map taken = {0};
    for (size_t i = 0; i < present->count; i++)
        present->items[i].task->id = NULL;
    assign_known(arena, &taken, present);
    for (size_t i = 0; i < earlier->count; i++)
        if (!earlier->items[i].match)
            hf_map_mark(arena, &taken, hf_str_of(earlier->items[i].id));
    for (size_t i = 0; i < present->count; i++) {
        hf_sighting *now = &present->items[i];
        hf_task *task = now->task;
        if (!task->id && now->id && hf_map_mark(arena, &taken, hf_str_of(now->id)))
            task->id = now->id;
        for (uint64_t hash = now->key; !task->id;
             hash = mix(hash, signature(now, BY_FILE | BY_CONTEXT | BY_TWIN))) {
            const char *id = hf_id_of_hash(arena, 't', hash);
            if (hf_map_mark(arena, &taken, hf_str_of(id)))
                task->id = id;
        }
        now->id = task->id;
        task->origin = now->origin = now->match ? now->match->origin : now->origin;
    }
}
