#include "growth.hpp"

TABLE(.sources = {observed("Services and training runs make these calls for weeks on end.")},
      .remark = "A leak is what grows in each of six rounds that double in length: the heap, "
                "resident memory or device memory by over 64 bytes a call, or descriptors, threads "
                "or mappings at all.");

ROW("leaks.runtime.queries", check_each_flat(runtime_calls(CallGroup::queries)),
    .says = "The runtime's queries and settings can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::queries)));
ROW("leaks.runtime.streams", check_each_flat(runtime_calls(CallGroup::streams)),
    .says = "The runtime's calls on streams and events can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::streams)));
ROW("leaks.runtime.launches", check_each_flat(runtime_calls(CallGroup::launches)),
    .says = "The runtime's launches and callbacks can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::launches)),
    .needs = needs_of(CallGroup::launches), .quick = true);
ROW("leaks.runtime.copies", check_each_flat(runtime_calls(CallGroup::copies)),
    .says = "The runtime's small copies and memsets can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::copies)));
ROW("leaks.runtime.memory", check_each_flat(runtime_calls(CallGroup::memory)),
    .says = "The runtime's allocations and their frees can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::memory)), .needs = needs_of(CallGroup::memory));
ROW("leaks.runtime.pools", check_each_flat(runtime_calls(CallGroup::pools)),
    .says = "The runtime's calls on memory pools can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::pools)), .needs = needs_of(CallGroup::pools));
ROW("leaks.runtime.graphs", check_each_flat(runtime_calls(CallGroup::graphs)),
    .says = "The runtime's calls on graphs and captures can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::graphs)));
ROW("leaks.runtime.sharing", check_each_flat(runtime_calls(CallGroup::sharing)),
    .says = "The runtime's requests for a handle to share can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::sharing)),
    .needs = needs_of(CallGroup::sharing));
ROW("leaks.runtime.textures", check_each_flat(runtime_calls(CallGroup::textures)),
    .says = "The runtime's arrays, textures and surfaces can be repeated without a leak.",
    .about = functions_in(runtime_calls(CallGroup::textures)));

ROW("leaks.driver.queries", check_each_flat(driver_calls(CallGroup::queries)),
    .says = "The driver's queries and settings can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::queries)));
ROW("leaks.driver.streams", check_each_flat(driver_calls(CallGroup::streams)),
    .says = "The driver's calls on streams and events can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::streams)));
ROW("leaks.driver.launches", check_each_flat(driver_calls(CallGroup::launches)),
    .says = "The driver's launches and callbacks can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::launches)),
    .needs = needs_of(CallGroup::launches));
ROW("leaks.driver.copies", check_each_flat(driver_calls(CallGroup::copies)),
    .says = "The driver's small copies and memsets can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::copies)));
ROW("leaks.driver.memory", check_each_flat(driver_calls(CallGroup::memory)),
    .says = "The driver's allocations and their frees can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::memory)), .needs = needs_of(CallGroup::memory));
ROW("leaks.driver.pools", check_each_flat(driver_calls(CallGroup::pools)),
    .says = "The driver's calls on memory pools can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::pools)), .needs = needs_of(CallGroup::pools));
ROW("leaks.driver.graphs", check_each_flat(driver_calls(CallGroup::graphs)),
    .says = "The driver's calls on graphs and captures can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::graphs)));
ROW("leaks.driver.sharing", check_each_flat(driver_calls(CallGroup::sharing)),
    .says = "The driver's requests for a handle to share can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::sharing)), .needs = needs_of(CallGroup::sharing));
ROW("leaks.driver.textures", check_each_flat(driver_calls(CallGroup::textures)),
    .says = "The driver's arrays, textures and surfaces can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::textures)));
ROW("leaks.driver.modules", check_each_flat(driver_calls(CallGroup::modules)),
    .says = "The driver's loads of modules and libraries can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::modules)), .compiles = build_small_module);
ROW("leaks.driver.virtual-memory", check_each_flat(driver_calls(CallGroup::virtual_memory)),
    .says = "The driver's calls on virtual memory can be repeated without a leak.",
    .about = functions_in(driver_calls(CallGroup::virtual_memory)));
