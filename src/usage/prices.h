/* prices.h: what requests cost, by packs/prices/ and the user's own prices.txt over it. */
#pragma once

#include "store/request.h"
#include "usage/tokens.h"

typedef struct hf_prices hf_prices;

/* A wrong line in the user's file fails, since a cost that ignored it would mislead. */
hf_status hf_prices_load(hf_req *req, hf_prices **prices);

const char *hf_prices_date(const hf_prices *prices);

/* Where the user's own prices go, whether or not the file exists; NULL without a home. */
const char *hf_prices_user_path(hf_req *req);

/* False if the model has no price. */
bool hf_prices_cost(hf_prices *prices, const char *model, const hf_tokens *tokens, double *usd);
