cuconform_add_folder(model ALONE json.cpp json_reading.cpp
                     LIBRARIES nlohmann_json::nlohmann_json simdjson::simdjson)
# It needs only headers of base/, so a worker does not link that.
target_include_directories(cuconform_model PRIVATE "${PROJECT_BINARY_DIR}/include/base")
