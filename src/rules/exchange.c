#include "rules/exchange.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

void hf_rules_export(hf_req *req, hf_db *db, hf_json *rows) {
}

hf_status hf_rules_import(hf_req *req, hf_db *db, const hf_json *row, bool trust, bool *is_new) {
    return HF_OK;
}
