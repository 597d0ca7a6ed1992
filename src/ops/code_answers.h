/* code_answers.h: the code graph's answers, as JSON and as text. */
#pragma once

#include "code/graph/fragment.h"
#include "ops/op.h"

/* Each obeys the call's `limit` and `explain`. */
void hf_answer_definitions(hf_call *call, hf_definitions found);
void hf_answer_code(hf_call *call, hf_definitions found);
void hf_answer_edges(hf_call *call, hf_edges edges, bool lists_users);
void hf_answer_fragment(hf_call *call, const hf_fragment *fragment);

/* `source` has its text. With a resolver, every use in the file is listed too. */
void hf_answer_outline(hf_call *call, const hf_source *source, hf_resolver *resolver);
void hf_answer_outline_end(hf_call *call);
