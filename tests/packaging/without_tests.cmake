# BUILD_TESTING=OFF builds neither tests nor benchmarks, and needs none of their dependencies.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

run(${GIT} clone --quiet ${repository} source)
build_project(source build
  -DBUILD_TESTING=OFF -DWEFT_BUILD_BENCHMARKS=ON -DWEFT_BUILD_EXAMPLES=OFF
  -DWEFT_BUILD_APPS=${WITH_APPS} -DWEFT_REQUIRE_ALL=${WITH_TBB}
  -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DCMAKE_DISABLE_FIND_PACKAGE_rapidcheck=ON
  -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON -DCMAKE_DISABLE_FIND_PACKAGE_EnTT=ON)
check_no_tests(${here}/build)
check_absent(${here}/build tests bench)
