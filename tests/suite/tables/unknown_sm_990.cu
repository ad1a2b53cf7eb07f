#include "kit/kit.hpp"

// No toolkit knows this architecture, so none compiles these calls. Only the linter reads this.
void not_defined();

TABLE(.sources = {observed("the harness's tests")});
ROW("tables.unknown.gpu", not_defined(), .says = "A fixture.");
ROW("tables.unknown.host", not_defined(), .says = "A fixture.", .kind = Kind::host);
