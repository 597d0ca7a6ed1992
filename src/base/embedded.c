#include "base/embedded.h"

#include <assert.h>

hf_str hf_embedded_get(const char *name) {
    const hf_embedded *file = hf_embedded_files;
    while (file->name && !hf_equal(file->name, name))
        file++;
    assert(file->name && "no such embedded file");
    return file->content;
}
