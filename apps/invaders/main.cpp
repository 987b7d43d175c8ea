#include "invaders/components.hpp"

int main(int argc, char** argv) { return arcade::run_program(invaders::game, argc, argv); }
