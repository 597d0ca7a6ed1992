#include "base/id.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <xxhash.h>

const char *hf_id_new(hf_arena *arena, char kind) {
    static const char alphabet[] = "0123456789abcdefghjkmnpqrstvwxyz";
    unsigned char random[HF_ID_LENGTH];
    /* SQLite's generator is seeded by the operating system, on every platform. */
    sqlite3_randomness(sizeof random, random);
    char *id = HF_NEW(arena, char, HF_ID_LENGTH + 1);
    id[0] = kind;
    for (size_t i = 1; i < HF_ID_LENGTH; i++)
        id[i] = alphabet[random[i] % 32];
    return id;
}

const char *hf_id_short(hf_arena *arena, const char *id) {
    return hf_str_copy(arena, hf_str_slice(hf_str_of(id), 0, HF_SHORT_ID_LENGTH));
}

uint64_t hf_hash(hf_str bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.ptr, bytes.len, seed);
}

const char *hf_hash_hex(hf_arena *arena, uint64_t hash) {
    return hf_format(arena, "%016" PRIx64, hash);
}
