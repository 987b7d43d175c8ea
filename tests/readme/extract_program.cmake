# cmake -DPAGE=FILE -DOUTPUT=FILE -P extract_program.cmake
# Writes the first C++ block of the Markdown file PAGE to OUTPUT.

cmake_minimum_required(VERSION 3.25)

set(opening "```cpp\n")
file(READ ${PAGE} text)
string(FIND "${text}" "${opening}" start)
if(start EQUAL -1)
  message(FATAL_ERROR "${PAGE} has no C++ block")
endif()
string(LENGTH "${opening}" length)
math(EXPR start "${start} + ${length}")
string(SUBSTRING "${text}" ${start} -1 text)
string(FIND "${text}" "\n```" end)
string(SUBSTRING "${text}" 0 ${end} program)
file(WRITE ${OUTPUT} "${program}\n")
