#include "code/anchor.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

hf_status hf_anchor_add(hf_req *req, hf_db *db, const char *owner, const char *about) {
    return HF_OK;
}
void hf_anchor_add_named(hf_req *req, hf_db *db, const char *owner, const char *text) {
}
const char *hf_anchor_staleness(hf_req *req, hf_db *db, const char *owner) {
    return NULL;
}
void hf_anchor_renew(hf_req *req, hf_db *db, const char *owner) {
}
hf_strings hf_anchor_list(hf_req *req, hf_db *db, const char *owner) {
    return (hf_strings){0};
}
hf_strings hf_anchor_owners(hf_db *db, const char *path) {
    return (hf_strings){0};
}
void hf_anchor_remove(hf_db *db, const char *owner) {
}
hf_json *hf_anchor_export(hf_req *req, hf_db *db, const char *owner) {
    return hf_json_array(&req->arena);
}
void hf_anchor_import(hf_req *req, hf_db *db, const char *owner, const hf_json *anchors) {
}
