/* plugin_file.h: a script of plugins/, written out with holdfast's path in it. */
#pragma once

#include "setup/examination.h"

typedef struct {
    const char *host;
    const char *source; /* Its name among the embedded files. */
    hf_place place;
    const char *event; /* One that it sends, for `doctor` to try. */
} hf_plugin_file;

/* Fails if another plugin has the file's name. */
hf_status hf_plugin_install(hf_setup *setup, const hf_plugin_file *plugin);
hf_status hf_plugin_uninstall(hf_setup *setup, const hf_plugin_file *plugin);

/* The program that the installed plugin calls; NULL if it is not installed. */
const char *hf_plugin_program(hf_req *req, const hf_plugin_file *plugin, hf_scope scope);

/* Tries its hook and the MCP server that it registers. Fills in `exam`, which has its report and
 * scope. Returns whether it is installed. */
bool hf_plugin_examine(hf_examination *exam, const hf_plugin_file *plugin);
