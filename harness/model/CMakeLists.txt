if(CUCONFORM_PROGRAM)
    set(reading LIBRARIES simdjson::simdjson)
else()
    set(reading WITHOUT json_reading.cpp) # a worker only writes JSON
endif()
cuconform_add_folder(model ALONE json.cpp json_reading.cpp LIBRARIES nlohmann_json::nlohmann_json ${reading})
# It needs only headers of base/, so a worker does not link that.
target_include_directories(cuconform_model PRIVATE "${PROJECT_BINARY_DIR}/include/base")
set_property(SOURCE json_reading.cpp PROPERTY COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2>") # a fleet has gigabytes
