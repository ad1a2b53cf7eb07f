#include "kit/kit.hpp"

// No toolkit knows this architecture, so none compiles these calls.
TABLE(.sources = {observed("the harness's tests")});
ROW("tables.unknown.gpu", not_declared(), .says = "A fixture.");
ROW("tables.unknown.host", not_declared(), .says = "A fixture.", .kind = Kind::host);
