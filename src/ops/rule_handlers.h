/* rule_handlers.h: the handlers of the operations in rule_ops.c. */
#pragma once

#include "ops/op.h"
#include "rules/rule.h"

/* rule_read.c */
hf_status hf_op_rule_list(hf_call *call);
hf_status hf_op_rule_show(hf_call *call);
hf_status hf_op_rule_test(hf_call *call);

/* Adds the rule to `array`, and its line to the text after `prefix`. */
void hf_call_list_rule(hf_call *call, hf_json *array, const char *prefix, const hf_rule *rule);

/* rule_write.c */
hf_status hf_op_rule_add(hf_call *call);
hf_status hf_op_rule_edit(hf_call *call);
hf_status hf_op_rule_off(hf_call *call);
hf_status hf_op_rule_confirm(hf_call *call);
hf_status hf_op_rule_import(hf_call *call);

/* The rules that the arguments describe: the given matcher, or else what the text says. */
hf_status hf_call_draft_rules(hf_call *call, const char *text, hf_rules *rules);

/* rule_check.c */
hf_status hf_op_check(hf_call *call);
