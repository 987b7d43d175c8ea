#include "tetris/components.hpp"

int main(int argc, char** argv) { return arcade::run_program(tetris::game, argc, argv); }
