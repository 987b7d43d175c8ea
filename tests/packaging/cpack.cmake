# CPack makes an archive that is a working installation once unpacked.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

run(${CMAKE_CPACK_COMMAND} --config ${WORK}/without_tests/build/CPackConfig.cmake -B ${here})
file(GLOB archive ${here}/weft-${VERSION}-*.tar.gz)
file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION ${here}/unpacked)
file(GLOB prefix ${here}/unpacked/*)
check_installed(${prefix})
