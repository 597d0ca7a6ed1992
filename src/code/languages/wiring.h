/* wiring.h: ties that frameworks make through strings: routes, topics and config keys. */
#pragma once

#include "code/languages/walker.h"

/* Records a publish or the use of a config key. For a call that declares a route or a listener,
 * returns its new symbol; else HF_NO_SYMBOL. */
int hf_wire_call(hf_walker *walker, const hf_syntax *call, const char *name,
                 const hf_syntax *arguments);

/* Records `config["key"]`, given the node `config`. */
void hf_wire_subscript(hf_walker *walker, const hf_syntax *collection);

/* Notes the prefix in `router = APIRouter(prefix="/users")`. */
void hf_wire_router(hf_walker *walker, hf_str router, const hf_syntax *arguments);

typedef struct {
    const hf_syntax *node;
    hf_str receiver; /* The `app` of `@app.get`; may be empty. */
    hf_str name;
    const hf_syntax *arguments; /* May be NULL. */
} hf_decorator;

/* Records what a decorator or annotation on `symbol` declares. */
void hf_wire_decorator(hf_walker *walker, int symbol, hf_decorator decorator);
