# Makes a git repository of the working tree, uncommitted changes included, for the other tests.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

foreach(entry IN ITEMS
    .gitignore CMakeLists.txt LICENSE README.md apps bench cmake examples include src tests tools)
  file(COPY ${ROOT}/${entry} DESTINATION ${repository})
endforeach()

# The user's own settings, such as hooks and signing, stay out of it.
set(ENV{GIT_CONFIG_GLOBAL} ${here}/no-settings)
set(ENV{GIT_CONFIG_NOSYSTEM} 1)
run(${GIT} init --quiet --initial-branch=main)
run(${GIT} add --all)
run(${GIT} -c user.name=Test -c user.email=test@example.invalid commit --quiet --message=Copy)
