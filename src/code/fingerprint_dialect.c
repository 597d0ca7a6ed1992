#include "code/fingerprint_dialect.h"

static const hf_dialect DIALECTS[] = {
    {.languages = "python",
     .transparent = "parenthesized_expression tuple_pattern tuple expression_statement with_clause "
                    "concatenated_string",
     .optional = "argument_list",
     .strings = "string concatenated_string",
     .verbatim = "format_specifier",
     .numbers = "integer float",
     .comma_counts = "subscript expression_statement",
     .aliases = "expression_list=tuple pattern_list=tuple tuple_pattern=tuple",
     .directives = "#!|# type:|#type:|# -*- coding|# coding|# cython:",
     .has_docstrings = true},
    {.languages = "javascript typescript tsx",
     .transparent = "parenthesized_expression parenthesized_type expression_statement "
                    "formal_parameters required_parameter union_type intersection_type",
     .optional = "arguments empty_statement",
     .strings = "string template_string",
     .numbers = "number",
     .semicolon_counts = "for_statement",
     .aliases = "property_identifier=identifier",
     .directives = "// @ts-|//@ts-|/* @ts-|/// <|/* @jsx|/** @jsx|// @jsx|/* webpack|/*#__|/* @__|"
                   "/*@__|/* #__|// @flow"},
    {.languages = "c cpp",
     .transparent = "parenthesized_expression concatenated_string",
     .strings = "string_literal concatenated_string",
     .verbatim = "char_literal raw_string_literal",
     .numbers = "number_literal",
     .semicolon_counts = "for_statement",
     .unordered = "preproc_include using_declaration",
     .is_free_form = true},
    {.languages = "java",
     .transparent = "parenthesized_expression",
     .optional = "enum_body_declarations",
     .strings = "string_literal",
     .verbatim = "character_literal",
     .numbers = "decimal_integer_literal hex_integer_literal decimal_floating_point_literal",
     .semicolon_counts = "for_statement",
     .unordered = "import_declaration",
     .is_free_form = true},
    {.languages = "go",
     .transparent = "parenthesized_expression parenthesized_type parameter_list "
                    "parameter_declaration",
     .optional = "empty_statement",
     .strings = "interpreted_string_literal",
     .verbatim = "raw_string_literal rune_literal",
     .numbers = "int_literal float_literal imaginary_literal",
     .semicolon_counts = "for_clause",
     .unordered = "import_spec",
     .directives = "//go:|// +build|//export |// #cgo|// #include"},
    {.languages = "rust",
     .transparent = "parenthesized_expression use_list or_pattern",
     .optional = "empty_statement",
     .strings = "string_literal",
     .verbatim = "raw_string_literal char_literal",
     .comma_counts = "tuple_type tuple_pattern",
     .semicolon_counts = "array_expression expression_statement block token_tree",
     .unordered = "use_declaration extern_crate_declaration"},
    {.languages = "bash",
     .verbatim = "string raw_string ansi_c_string heredoc_body expansion",
     .directives = "#!"},
    {.languages = "json", .verbatim = "string"},
    {.languages = "toml", .strings = "string", .has_raw_single_quotes = true},
    {.languages = "yaml",
     .transparent = "flow_node plain_scalar",
     .strings = "string_scalar single_quote_scalar double_quote_scalar",
     .verbatim = "block_scalar",
     .has_raw_single_quotes = true},
};

const hf_dialect *hf_dialect_of(const hf_language *language) {
    static const hf_dialect plain = {0};
    for (size_t i = 0; i < HF_COUNT(DIALECTS); i++)
        if (hf_str_among(hf_str_of(language->name), DIALECTS[i].languages))
            return &DIALECTS[i];
    return &plain;
}
