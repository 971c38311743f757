// Compiles the schema table and the entry point that `ortx generate` put in operators.h.
#define ORTX_DEFINE_PLUGIN
#include "operators.h"
