/* routes.h: what is served at each path. Each of these leaves a response in `http`. */
#pragma once

#include "net/http/http.h"

/* Before the body is read: answers what needs no token, and refuses strangers. It leaves no
 * response if the request may go on to hf_route(). */
void hf_route_admit(hf_http *http);
void hf_route(hf_http *http);

/* Returns false, with no response, if the page has no such file. */
bool hf_route_page(hf_http *http);
void hf_route_api(hf_http *http);
void hf_route_openapi(hf_http *http);
void hf_route_mcp(hf_http *http);
void hf_route_hook(hf_http *http);

/* Where the API has `op`: "/api/task/add". */
const char *hf_api_path(hf_arena *arena, const hf_op *op);
