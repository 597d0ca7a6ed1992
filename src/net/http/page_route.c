/* page_route.c: the page's own files and its libraries. They hold no data, so need no token. */
#include "base/embedded.h"
#include "base/path.h"
#include "net/http/routes.h"

/* See cmake/Net.cmake. */
extern const hf_embedded hf_page_files[];
extern const hf_embedded hf_page_libraries[];

static const char *const TYPES[][2] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static const char *type_of(const char *name) {
    for (size_t i = 0; i < HF_COUNT(TYPES); i++)
        if (hf_equal(hf_path_extension(name), TYPES[i][0]))
            return TYPES[i][1];
    return "text/plain; charset=utf-8";
}

static const hf_embedded *find(const hf_embedded *files, const char *name) {
    while (files->name && !hf_equal(files->name, name))
        files++;
    return files->name ? files : NULL;
}

bool hf_route_page(hf_http *http) {
    if (http->path[0] != '/')
        return false;
    const char *name = hf_or(http->path + 1, "index.html");
    const hf_embedded *file = find(hf_page_files, name);
    if (!file)
        file = find(hf_page_libraries, name);
    if (file && hf_http_uses(http, "GET HEAD"))
        hf_respond(http, HF_HTTP_OK, type_of(name), file->content);
    return file != NULL;
}
