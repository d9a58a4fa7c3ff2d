/* Telling whether what is to be recorded runs in a runtime whose own sampler knows its lines. */
#pragma once

#include "request.h"

/* Sets request->runtime if that sampler can make the recording, and says which one will. */
void runtime_choose(struct request *request);
