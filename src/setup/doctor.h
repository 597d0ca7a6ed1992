/* doctor.h: checking the stores, the settings and every host's set-up. */
#pragma once

#include "setup/report.h"

/* With `repairs`, damaged stores are rebuilt first. */
hf_report hf_doctor_examine(hf_req *req, bool repairs);
