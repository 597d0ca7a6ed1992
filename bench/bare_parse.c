/* Reads and parses the named files on one thread, and does nothing else: what an index is
 * measured against. */
#include "base/file.h"
#include "code/source.h"

#include <stdio.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        hf_arena arena = {0};
        hf_err err;
        hf_str text;
        const hf_language *language = hf_language_of(argv[i]);
        if (!language || hf_file_read(&arena, argv[i], HF_SOURCE_MAX_BYTES, &text, &err) != HF_OK ||
            !hf_language_parse(&arena, language, text, 60000)) {
            fprintf(stderr, "cannot parse %s\n", argv[i]);
            return 1;
        }
        hf_arena_release(&arena);
    }
    return 0;
}
