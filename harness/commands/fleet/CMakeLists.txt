cuconform_add_folder(fleet USES run ALONE json.cpp
                     LIBRARIES nlohmann_json::nlohmann_json simdjson::simdjson)
