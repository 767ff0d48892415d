find_package(nlohmann_json REQUIRED)

tileray_room(view progress assets farm nlohmann_json::nlohmann_json)
add_dependencies(view web-server)

# The page, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS live_view.html)
file(READ live_view.html page)
file(CONFIGURE OUTPUT live_view_page.inc CONTENT "R\"page(@page@)page\"" @ONLY)
