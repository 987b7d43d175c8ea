# Install rules for the libraries, the find_package(weft) files, and CPack.

include(CMakePackageConfigHelpers)

set(weft_config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

# One export file a library, so that the config can load each only where its dependency exists.
get_property(weft_libraries GLOBAL PROPERTY WEFT_LIBRARIES)
foreach(name IN LISTS weft_libraries)
  install(TARGETS weft_${name} EXPORT weft-${name})
  install(EXPORT weft-${name}
    NAMESPACE weft:: FILE weft-${name}-targets.cmake DESTINATION ${weft_config_dir})
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/weft TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weft)
install(FILES ${PROJECT_SOURCE_DIR}/tools/weft_gdb.py DESTINATION ${CMAKE_INSTALL_DATADIR}/weft)

configure_file(${PROJECT_SOURCE_DIR}/cmake/weft-config.cmake.in weft-config.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/weft-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(
  FILES ${PROJECT_BINARY_DIR}/weft-config.cmake ${PROJECT_BINARY_DIR}/weft-config-version.cmake
    ${PROJECT_SOURCE_DIR}/cmake/weft-add-mod.cmake
  DESTINATION ${weft_config_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_VENDOR "The Weft authors")
  set(CPACK_PACKAGE_CONTACT "The Weft authors")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES
    "^${PROJECT_SOURCE_DIR}/(\\.git|\\.deps|\\.cache|build|node_modules|bindings/js/dist)/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
