find_package(nlohmann_json REQUIRED)

tileray_room(progress output module pool terminal nlohmann_json::nlohmann_json)
