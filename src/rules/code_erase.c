#include "rules/code_erase.h"

void hf_code_erase_text(hf_req *req, hf_db *db, const char *text) {
    (void)req, (void)db, (void)text;
}
