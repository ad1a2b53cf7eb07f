cuconform_add_folder(diff USES run ALONE json.cpp LIBRARIES nlohmann_json::nlohmann_json)
