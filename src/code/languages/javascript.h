/* javascript.h: what the parts of JavaScript's and TypeScript's syntax share. */
#pragma once

#include "code/languages/walker.h"

/* A file's exports are its symbols that are not private and its export-only imports. These have
 * no name of their own: */
#define HF_JS_DEFAULT "default"
#define HF_JS_WHOLE_MODULE "module.exports"
#define HF_JS_EXPORTS "exports" /* The `owner` of `exports.name = ...`. */

/* Types of nodes. */
#define HF_JS_FUNCTIONS "arrow_function function_expression generator_function method_definition"
#define HF_JS_NAMES "identifier shorthand_property_identifier_pattern"

hf_visitor hf_js_visit_import, hf_js_visit_export;
hf_visitor hf_js_visit_type_parameter, hf_js_visit_lambda, hf_js_visit_function, hf_js_visit_class,
    hf_js_visit_declarator, hf_js_visit_type_alias, hf_js_visit_enum, hf_js_visit_namespace;

/* The module that `require("x")` or `await import("x")` names; NULL for any other node. */
const char *hf_js_required_module(hf_walker *walker, const hf_syntax *node);

/* Binds the names of `const pattern = require(...)`, or returns false if it is something else. */
bool hf_js_bind_required(hf_walker *walker, const hf_syntax *pattern, const hf_syntax *value);

void hf_js_export(hf_walker *walker, const hf_syntax *at, const char *name, const char *chain);

/* Visits `value`, which `name` is given to by `whole`, and returns the new symbol. */
int hf_js_define_value(hf_walker *walker, hf_str name, const hf_syntax *at, const hf_syntax *whole,
                       const hf_syntax *value, const char *owner);

/* Visits what is assigned to `module.exports` or exported by default. */
void hf_js_export_value(hf_walker *walker, const char *name, const hf_syntax *whole,
                        const hf_syntax *value);
