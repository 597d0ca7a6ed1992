/* net_ops.c: the operations that use the network. Their handlers are in net/handlers.c. */
#include "ops/op.h"

const hf_op hf_net_ops[] = {
    {.name = "serve",
     .summary = "Serve MCP, the JSON API, hook events and the page over HTTP",
     .details =
         "HOLDFAST_TOKEN sets the bearer token, and HOLDFAST_READ_TOKEN one that only reads.\n"
         "Without either, it makes a token up, prints it, and listens only on loopback.",
     .example = "serve --port 8765",
     .params =
         (const hf_param[]){
             {.name = "port",
              .type = HF_PARAM_INT,
              .placeholder = "N",
              .max = 65535,
              .help = "The port (default 8765; 0 takes a free one)"},
             {.name = "address", .help = "The address to listen on (default 127.0.0.1)"},
             {.name = "allow_host",
              .type = HF_PARAM_LIST,
              .placeholder = "NAME",
              .help = "A further host name that clients use, such as a proxy's"},
             {.name = "profile", .placeholder = "NAME", .help = "The set of MCP tools to offer"},
             {.name = "max_connections",
              .type = HF_PARAM_INT,
              .placeholder = "N",
              .min = 1,
              .max = 900,
              .help = "Refuse connections past this many (default 256)"},
             {0}},
     .flags = HF_OP_NO_STORE},
    {.name = "ui",
     .summary = "Open the page on which to see and steer what holdfast knows",
     .details =
         "What you confirm or edit there counts as yours only if you ran this at a terminal.",
     .example = "ui",
     .params = (const hf_param[]){{.name = "port",
                                   .type = HF_PARAM_INT,
                                   .placeholder = "N",
                                   .max = 65535,
                                   .help = "The port (default 8766, or else a free one)"},
                                  {.name = "no_open",
                                   .type = HF_PARAM_FLAG,
                                   .help = "Only print the link; start no browser"},
                                  {0}},
     .flags = HF_OP_NO_STORE},
    {0},
};
