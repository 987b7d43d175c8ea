# cmake -DFOLDER=DIR -DOUTPUT=FILE -P embed_page.cmake
# Writes a source file that defines `page_files`.

cmake_minimum_required(VERSION 3.25)

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.html ${FOLDER}/*.css ${FOLDER}/*.js)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${bytes}")
  string(APPEND entries "      {\"${name}\", \"${escaped}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"inspector/page.hpp\"

namespace weft::detail::inspector {

std::span<const PageFile> page_files() noexcept {
  static constexpr PageFile files[] = {
${entries}  };
  return files;
}

}  // namespace weft::detail::inspector
")
