/* doctor.h: checking the stores, the settings and every host's set-up. */
#pragma once

#include "setup/report.h"

hf_report hf_doctor_examine(hf_req *req);
